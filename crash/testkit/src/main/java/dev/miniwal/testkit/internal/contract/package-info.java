/** The durability contract as a model that shares no code with the engine, and the ledger that it watches. */
@NullMarked
package dev.miniwal.testkit.internal.contract;

import org.jspecify.annotations.NullMarked;
