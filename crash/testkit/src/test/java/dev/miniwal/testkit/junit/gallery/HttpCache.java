package dev.miniwal.testkit.junit.gallery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.testkit.junit.CrashTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import okhttp3.internal.cache.DiskLruCache;
import okhttp3.internal.concurrent.TaskRunner;
import okio.BufferedSink;
import okio.FileSystem;
import okio.ForwardingFileSystem;
import okio.Okio;
import org.junit.jupiter.api.Disabled;

/** OkHttp 5.1's cache renames an entry into place with no sync, and so can give back an empty one. */
@Disabled("run by GalleryTest")
class HttpCache {
    private static final List<String> KEYS = List.of("a", "b");

    /** The cache logs each time that it finds its journal torn and starts afresh, which is sound. */
    private static final Logger LOG = Logger.getLogger("okhttp3.OkHttpClient");

    static {
        LOG.setLevel(Level.OFF);
    }

    @CrashTest(check = "anEntryIsMissingOrWhole")
    void buggy(Path root) throws IOException {
        fill(FileSystem.get(root.getFileSystem()));
    }

    @CrashTest(check = "anEntryIsMissingOrWhole")
    void mended(Path root) throws IOException {
        fill(new ForwardingFileSystem(FileSystem.get(root.getFileSystem())) {
            @Override
            public void atomicMove(okio.Path source, okio.Path target) throws IOException {
                Durably.syncFile(root.resolve(source.toString()));
                super.atomicMove(source, target);
            }
        });
    }

    private static void fill(FileSystem files) throws IOException {
        try (DiskLruCache cache = open(files)) {
            for (String key : KEYS) {
                DiskLruCache.Editor entry = cache.edit(key);
                try (BufferedSink sink = Okio.buffer(entry.newSink(0))) {
                    sink.writeUtf8("value of " + key);
                }
                entry.commit();
            }
        }
    }

    void anEntryIsMissingOrWhole(Path root) throws IOException {
        try (DiskLruCache cache = open(FileSystem.get(root.getFileSystem()))) {
            for (String key : KEYS) {
                try (DiskLruCache.Snapshot entry = cache.get(key)) {
                    if (entry != null) {
                        assertThat(Okio.buffer(entry.getSource(0)).readUtf8()).isEqualTo("value of " + key);
                    }
                }
            }
        }
    }

    private static DiskLruCache open(FileSystem files) {
        return new DiskLruCache(files, okio.Path.get("/cache"), 1, 1, 1 << 20, TaskRunner.INSTANCE);
    }
}
