package dev.miniwal.engine.internal.run;

import dev.miniwal.engine.internal.machine.StateMachine;
import dev.miniwal.engine.state.DurableState;
import java.util.Optional;

/**
 * The state under an engine, and the ways in which it may be changed.
 *
 * @param machine the same state, if it is made of record types
 * @param logsOwnRecords whether it can redo records that a transaction builds for it
 */
public record EngineState(DurableState state, Optional<StateMachine> machine, boolean logsOwnRecords) {
    public static EngineState none() {
        return new EngineState(new NoState(), Optional.empty(), false);
    }

    public static EngineState ofRecordTypes(StateMachine machine) {
        return new EngineState(machine, Optional.of(machine), false);
    }

    public static EngineState own(DurableState state) {
        return new EngineState(state, Optional.empty(), true);
    }
}
