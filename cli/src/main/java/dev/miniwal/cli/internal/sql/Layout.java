package dev.miniwal.cli.internal.sql;

import picocli.CommandLine.Option;

/** How results are printed. The flags set it first, and the shell's backslash commands change it. */
final class Layout {
    @Option(
            names = {"-A", "--no-align"},
            description = "Do not pad columns.")
    boolean unaligned;

    @Option(
            names = {"-t", "--tuples-only"},
            description = "Print rows only, with no header or count.")
    boolean rowsOnly;

    @Option(
            names = {"-x", "--expanded"},
            description = "Print each column on a line of its own.")
    boolean expanded;

    @Option(
            names = {"-F", "--field-separator"},
            paramLabel = "TEXT",
            description = "What -A puts between columns (|).")
    String separator = "|";

    @Option(
            names = {"-q", "--quiet"},
            description = "Print no command tags, and only warnings from the engine.")
    boolean quiet;

    boolean timing;
}
