package dev.miniwal.testkit.spi.extension;

import org.junit.jupiter.api.extension.ExtensionContext;

/** The start and the end of a test's machine, for an extension that needs them around callbacks of its own. */
public interface MachineLife {
    /** Whether the test takes a part of its machine, or says how that is made. If not, any database will do for it. */
    boolean isNeeded(ExtensionContext test);

    void start(ExtensionContext test);

    void end(ExtensionContext test);
}
