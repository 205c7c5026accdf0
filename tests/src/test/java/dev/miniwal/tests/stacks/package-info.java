/** Frameworks and tools that nobody here wrote, each run on miniwal and on PostgreSQL. */
package dev.miniwal.tests.stacks;
