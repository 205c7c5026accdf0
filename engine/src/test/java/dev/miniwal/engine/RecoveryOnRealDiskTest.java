package dev.miniwal.engine;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class RecoveryOnRealDiskTest extends RecoveryContract {
    @TempDir
    Path root;

    @Override
    Path root() {
        return root;
    }
}
