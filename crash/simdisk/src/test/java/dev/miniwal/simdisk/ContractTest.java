package dev.miniwal.simdisk;

import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class ContractTest {
    @Nested
    @EnabledOnOs(value = OS.LINUX, disabledReason = "the simulated disk follows Linux")
    class OnTheRealFileSystem implements ChannelContract {
        @TempDir
        Path root;

        @Override
        public Path root() {
            return root;
        }
    }

    @Nested
    class OnTheSimulatedDisk implements ChannelContract {
        private final SimDisk disk = SimDisk.create(1);

        @Override
        public Path root() {
            return disk.root();
        }
    }
}
