package dev.miniwal.engine.internal.settings;

import static java.util.Objects.requireNonNull;

import dev.miniwal.engine.settings.SettingException;
import dev.miniwal.engine.settings.SettingException.Kind;
import dev.miniwal.host.spi.TextFiles;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a settings file, and the files that it includes, into one list of assignments in their order. */
final class SettingsFile {
    private static final int MAX_DEPTH = 10;

    private final List<Assignment> assignments = new ArrayList<>();

    private SettingsFile() {}

    /** A missing file is an empty one. */
    static List<Assignment> read(Path file) {
        SettingsFile reader = new SettingsFile();
        reader.readIfExists(file, Provenance.DEFAULT, 0);
        return reader.assignments;
    }

    private void readIfExists(Path file, Provenance includedAt, int depth) {
        try {
            // Files.exists would hide a failure of the look-up itself.
            Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException absent) {
            return;
        } catch (IOException e) {
            throw unreadable(file, includedAt, e);
        }
        readFile(file, includedAt, depth);
    }

    private void readFile(Path file, Provenance includedAt, int depth) {
        if (depth > MAX_DEPTH) {
            throw includedAt.locate(new SettingException(
                    Kind.SYNTAX, "includes nest more than " + MAX_DEPTH + " deep", "Does a file include itself?"));
        }
        List<String> lines;
        try {
            lines = TextFiles.decode(Files.readAllBytes(file), file).lines().toList();
        } catch (WalException notText) {
            throw new SettingException(Kind.SYNTAX, requireNonNull(notText.getMessage()), null);
        } catch (IOException e) {
            throw unreadable(file, includedAt, e);
        }
        for (int i = 0; i < lines.size(); i++) {
            parse(lines.get(i), Provenance.of(file, i + 1)).ifPresent(line -> follow(line, file, depth + 1));
        }
    }

    private static Optional<Assignment> parse(String line, Provenance origin) {
        try {
            return LineSyntax.parse(line, origin);
        } catch (SettingException e) {
            throw origin.locate(e);
        }
    }

    private void follow(Assignment line, Path file, int depth) {
        switch (line.name()) {
            case "include" -> readFile(target(line, file), line.origin(), depth);
            case "include_if_exists" -> readIfExists(target(line, file), line.origin(), depth);
            case "include_dir" -> readDirectory(target(line, file), line.origin(), depth);
            default -> assignments.add(line);
        }
    }

    private void readDirectory(Path directory, Provenance includedAt, int depth) {
        try (Stream<Path> entries = Files.list(directory)) {
            entries.filter(entry -> String.valueOf(entry.getFileName()).matches("[^.].*\\.conf"))
                    .filter(entry -> !Files.isDirectory(entry))
                    .sorted()
                    .forEachOrdered(entry -> readFile(entry, includedAt, depth));
        } catch (IOException e) {
            throw unreadable(directory, includedAt, e);
        }
    }

    private static Path target(Assignment include, Path file) {
        try {
            if (include.text().isBlank()) {
                throw new InvalidPathException(include.text(), "it is empty");
            }
            return file.resolveSibling(include.text());
        } catch (InvalidPathException e) {
            String problem = include.name() + " has a bad path: " + e.getReason();
            throw include.origin().locate(new SettingException(Kind.SYNTAX, problem, null));
        }
    }

    private static SettingException unreadable(Path path, Provenance includedAt, IOException cause) {
        Kind kind = Kind.SYNTAX;
        String reason = cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            reason = "it does not exist";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof NotDirectoryException) {
            reason = "it is not a directory";
        } else {
            kind = Kind.IO_ERROR;
        }
        return includedAt.locate(new SettingException(kind, "cannot read " + path + ": " + reason, null));
    }
}
