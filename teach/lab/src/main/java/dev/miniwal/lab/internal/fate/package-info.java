/** What a crash does to each commit, found out by recovering a fork of the disk and reading its tables. */
@NullMarked
package dev.miniwal.lab.internal.fate;

import org.jspecify.annotations.NullMarked;
