package dev.miniwal.recorder.spi;

import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import java.time.Duration;
import java.util.List;

/**
 * How to search a recording.
 *
 * @param without the syncs to leave out
 * @param states the most to check
 * @param time after which no new check begins, counted from when the check has passed on the final state
 * @param workers how many checks run at once
 */
public record Plan(Profile profile, List<When> without, long seed, long states, Duration time, int workers) {}
