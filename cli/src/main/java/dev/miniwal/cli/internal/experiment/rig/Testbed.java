package dev.miniwal.cli.internal.experiment.rig;

import dev.miniwal.engine.Engine;
import dev.miniwal.engine.EngineBuilder;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A disk on which each trial gets an engine of its own. */
public interface Testbed extends AutoCloseable {
    /** What the disk is, for the head of a report. */
    String description();

    boolean isModelled();

    /** Whether its file system writes every change to new blocks. */
    boolean copiesOnWrite();

    /** Refuses to go on if a trial of this size would not fit. */
    void requireSpace(long bytes);

    /** Opens an engine on a new directory, runs the trial on it, and removes both. */
    <T> T run(UnaryOperator<EngineBuilder> setup, Function<Engine, T> trial);

    @Override
    void close();
}
