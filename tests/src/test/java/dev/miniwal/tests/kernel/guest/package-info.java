/** A virtual machine that runs one Java program on throw-away disks, until the test cuts its power. */
@NullMarked
package dev.miniwal.tests.kernel.guest;

import org.jspecify.annotations.NullMarked;
