package dev.miniwal.lab.internal.view;

import dev.miniwal.database.spi.FilePage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The leaves of users' tables, as their files hold them, and the pages that cannot be read.
 *
 * @param more whether there are others, which are left out
 */
public record TablePages(List<FilePage> pages, boolean more) {
    private static final int MOST = 16;
    private static final int FIRST_TABLE = 16384;
    private static final int PAGE_BYTES = 8192;

    public static TablePages read(Path directory) throws IOException {
        List<FilePage> pages = new ArrayList<>();
        for (Path file : filesOfTables(directory.resolve("base"))) {
            for (int block = 1; (long) block * PAGE_BYTES < Files.size(file); block++) {
                FilePage page = FilePage.read(file, block);
                if (page.kind().equals("leaf") || !page.fault().isEmpty()) {
                    if (pages.size() == MOST) {
                        return new TablePages(pages, true);
                    }
                    pages.add(page);
                }
            }
        }
        return new TablePages(pages, false);
    }

    private static List<Path> filesOfTables(Path base) throws IOException {
        if (!Files.isDirectory(base)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(base)) {
            return files.filter(file -> {
                        String name = String.valueOf(file.getFileName());
                        return name.matches("[1-9]\\d{0,8}") && Integer.parseInt(name) >= FIRST_TABLE;
                    })
                    .sorted()
                    .toList();
        }
    }
}
