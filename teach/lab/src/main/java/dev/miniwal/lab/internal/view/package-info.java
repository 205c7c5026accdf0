/** What the page shows after each step. Looking never disturbs a run: it reads forks of the disk. */
@NullMarked
package dev.miniwal.lab.internal.view;

import org.jspecify.annotations.NullMarked;
