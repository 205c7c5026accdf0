package dev.miniwal.tests.browser;

import java.io.IOException;
import java.nio.file.Path;

class LabInFirefoxTest extends LabInBrowser {
    @Override
    Driver driver(Path downloads) throws IOException {
        return Driver.firefox(downloads);
    }
}
