/** Spring's tests on miniwal: see {@link dev.miniwal.spring.AutoConfigureMiniwal}. */
@NullMarked
package dev.miniwal.spring;

import org.jspecify.annotations.NullMarked;
