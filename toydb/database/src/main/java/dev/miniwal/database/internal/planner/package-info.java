/**
 * Turns a bound query into operators, by rules and with no statistics. Start at {@link
 * dev.miniwal.database.internal.planner.Planner}.
 */
@NullMarked
package dev.miniwal.database.internal.planner;

import org.jspecify.annotations.NullMarked;
