package dev.miniwal.testkit.spi.cut;

import dev.miniwal.simdisk.spi.CrashState;
import java.util.List;

/**
 * A crash state that failed its check, with no more lost than the failure needs.
 *
 * @param when such as {@code at #7, sync /log}
 * @param cause a few lines on each loss, or none if a kill would have done the same
 */
public record BadState(String when, CrashState state, Throwable failure, List<String> cause) {}
