/** The values that a test gives to a simulated disk and gets back: rules, faults, operations and losses. */
@NullMarked
package dev.miniwal.simdisk.model;

import org.jspecify.annotations.NullMarked;
