package dev.miniwal.homework.internal;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.Operation.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts what a store asked of the disk. */
final class Costs {
    private Costs() {}

    /** Fails the stage if a count is over its limit. The words have {@code %d} for the count. */
    static void atMost(long limit, long count, String words) {
        if (count > limit) {
            throw new Flaw(words.replace("%d", Long.toString(count)) + ". The limit is " + limit + ".");
        }
    }

    static Stream<Operation> syncs(List<Operation> operations) {
        return only(operations, Kind.SYNC, Kind.DATASYNC);
    }

    static long bytesWritten(List<Operation> operations) {
        return only(operations, Kind.WRITE).mapToLong(Operation::length).sum();
    }

    /** A read that asks for more than the file has is charged for what it got. */
    static long bytesRead(List<Operation> operations, Map<String, String> files) {
        return only(operations, Kind.READ)
                .mapToLong(read -> Math.max(
                        0,
                        Math.min(
                                read.length(),
                                files.getOrDefault(read.path(), "").length() - read.offset())))
                .sum();
    }

    static Set<String> filesWritten(List<Operation> operations) {
        return only(operations, Kind.WRITE).map(Operation::path).collect(Collectors.toSet());
    }

    static Stream<Operation> only(List<Operation> operations, Kind... kinds) {
        return operations.stream().filter(operation -> List.of(kinds).contains(operation.kind()));
    }

    /** Each file's bytes, as characters. */
    static Map<String, String> files(Life life) {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(life.tape().disk().fork().root())) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(file.toString(), Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    static long space(Life life) {
        return files(life).values().stream().mapToLong(String::length).sum();
    }
}
