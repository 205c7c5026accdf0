package dev.miniwal.recorder.internal.search;

import dev.miniwal.simdisk.spi.CrashState;

/** One state that a power cut after step number {@code cut} can leave. */
public record Candidate(int cut, CrashState state) {}
