package dev.miniwal.cli.internal;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that returns its exit status. Results go to {@link #out}; progress and errors go to {@link #err}. */
public abstract class Subcommand implements Callable<Integer> {
    protected static final int DONE = 0;
    protected static final int FAILED = 1;

    @Spec
    CommandSpec spec = CommandSpec.create();

    protected final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    protected final ParameterException wrongUsage(String message) {
        return new ParameterException(spec.commandLine(), message);
    }

    protected static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
