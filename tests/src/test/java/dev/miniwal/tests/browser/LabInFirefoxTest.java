package dev.miniwal.tests.browser;

import dev.miniwal.tests.Heavy;
import dev.miniwal.tests.Miniwal;
import java.io.IOException;
import java.nio.file.Path;

@Heavy
class LabInFirefoxTest extends LabInBrowser {
    @Override
    Driver driver(Path downloads) throws IOException {
        return Driver.firefox(downloads);
    }

    @Override
    boolean isThorough() {
        return Miniwal.EFFORT > 1;
    }
}
