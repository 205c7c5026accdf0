/**
 * Crash tests for JUnit, from 5.10 to 6. {@link dev.miniwal.testkit.junit.Simulated} gives each test a {@link
 * dev.miniwal.testkit.junit.Machine} whose plug it can pull, and {@link dev.miniwal.testkit.junit.CrashTest} pulls it at
 * every disk operation.
 */
@NullMarked
package dev.miniwal.testkit.junit;

import org.jspecify.annotations.NullMarked;
