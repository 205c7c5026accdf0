package dev.miniwal.simdisk;

import static dev.miniwal.simdisk.Io.EFFORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Profile;
import dev.miniwal.simdisk.model.When;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NIOFSDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Storage code that was not written for this disk. */
class LuceneTest {
    private static final int COMMITS = 3;
    private static final int DOCUMENTS_PER_COMMIT = 20;

    private int acknowledged;

    @ParameterizedTest
    @EnumSource
    void anIndexAlwaysReopensAtAWholeCommitNoOlderThanTheLastAcknowledged(Profile profile) throws IOException {
        SimDisk whole = diskWithIndexDirectory(0, profile);
        whole.startTrace();
        index(directoryOn(whole));
        long changes = whole.trace().stream().filter(When.change()::matches).count();
        assertThat(changes).isGreaterThan(100);

        for (int round = 0; round < EFFORT; round++) {
            for (long point = 1; point <= changes; point++) {
                cutAt(point, round * changes + point, profile);
            }
        }
    }

    private void cutAt(long point, long seed, Profile profile) throws IOException {
        SimDisk disk = diskWithIndexDirectory(seed, profile);
        disk.inject(When.change().nth(point), Fault.powerCut());
        // Lucene reports a dead disk in many ways, and not at all if it was only deleting.
        catchThrowable(() -> index(directoryOn(disk)));
        disk.restart();

        int commits = commitsIn(disk);
        assertThat(commits).as("%s, cut at change %d", disk, point).isBetween(acknowledged, acknowledged + 1);
        if (profile == Profile.STRICT) {
            removeSupersededCommits(disk);
        }
        try (Directory directory = directoryOn(disk);
                IndexWriter writer = writerOn(directory)) {
            commit(writer, commits);
        }
        disk.cutPower();
        assertThat(commitsIn(disk)).isEqualTo(commits + 1);
    }

    /** It deletes an old commit and then that commit's files, with no sync between, and a writer reads every commit. */
    @Test
    void aWriterReliesOnDeletionsSurvivingInOrderWhichStrictDoesNotPromise() throws IOException {
        SimDisk disk = diskWithIndexDirectory(0, Profile.STRICT);
        index(directoryOn(disk));
        assertThat(IntStream.range(0, 50).mapToObj(disk::fork)).anySatisfy(fork -> {
            fork.cutPower();
            assertThat(commitsIn(fork)).isEqualTo(COMMITS);
            assertThat(fork.dropped())
                    .anyMatch(loss -> When.delete("segments_*").matches(loss.operation()));
            assertThat(catchThrowable(() -> writerOn(directoryOn(fork)).close()))
                    .isInstanceOf(NoSuchFileException.class);
        });
    }

    private static void removeSupersededCommits(SimDisk disk) throws IOException {
        try (Directory directory = directoryOn(disk)) {
            String newest = SegmentInfos.getLastCommitSegmentsFileName(directory);
            for (String name : directory.listAll()) {
                if (name.startsWith("segments_") && !name.equals(newest)) {
                    directory.deleteFile(name);
                }
            }
        }
    }

    @Test
    void withItsFileSyncsLeftOutLuceneIsCaught() throws IOException {
        SimDisk disk = diskWithIndexDirectory(0, Profile.STRICT);
        index(new FilterDirectory(directoryOn(disk)) {
            @Override
            public void sync(Collection<String> names) {}
        });
        assertThat(IntStream.range(0, 10).mapToObj(disk::fork)).anySatisfy(fork -> {
            fork.cutPower();
            assertThat(catchThrowable(() -> commitsIn(fork))).isInstanceOf(CorruptIndexException.class);
        });
    }

    private void index(Directory directory) throws IOException {
        acknowledged = 0;
        try (directory;
                IndexWriter writer = writerOn(directory)) {
            while (acknowledged < COMMITS) {
                commit(writer, acknowledged);
                acknowledged++;
            }
        }
    }

    private static void commit(IndexWriter writer, int earlierCommits) throws IOException {
        for (int i = 0; i < DOCUMENTS_PER_COMMIT; i++) {
            String id = String.valueOf(earlierCommits * DOCUMENTS_PER_COMMIT + i);
            writer.addDocument(List.of(new StringField("id", id, Field.Store.YES)));
        }
        if (earlierCommits == COMMITS - 1) {
            writer.forceMerge(1);
        }
        writer.commit();
    }

    /** Verifies every checksum, and that the documents are exactly those of some number of commits. */
    private static int commitsIn(SimDisk disk) throws IOException {
        List<Integer> ids = new ArrayList<>();
        try (Directory directory = directoryOn(disk)) {
            if (!DirectoryReader.indexExists(directory)) {
                return 0;
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                for (LeafReaderContext leaf : reader.leaves()) {
                    leaf.reader().checkIntegrity();
                }
                var stored = reader.storedFields();
                for (int document = 0; document < reader.maxDoc(); document++) {
                    ids.add(Integer.valueOf(stored.document(document).get("id")));
                }
            }
        }
        int commits = ids.size() / DOCUMENTS_PER_COMMIT;
        assertThat(ids.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, commits * DOCUMENTS_PER_COMMIT)
                        .boxed()
                        .toList());
        return commits;
    }

    /** Lucene syncs its directory but not the parent, so the name must be durable beforehand. */
    private static SimDisk diskWithIndexDirectory(long seed, Profile profile) throws IOException {
        SimDisk disk = SimDisk.create(seed, profile);
        Files.createDirectory(indexPath(disk));
        disk.syncEverything();
        return disk;
    }

    private static Path indexPath(SimDisk disk) {
        return disk.root().resolve("index");
    }

    private static Directory directoryOn(SimDisk disk) throws IOException {
        return new NIOFSDirectory(indexPath(disk));
    }

    private static IndexWriter writerOn(Directory directory) throws IOException {
        return new IndexWriter(
                directory,
                new IndexWriterConfig().setCommitOnClose(false).setMergeScheduler(new SerialMergeScheduler()));
    }

    @Test
    void itsDefaultDirectoryMapsItsFiles() throws IOException {
        SimDisk disk = diskWithIndexDirectory(0, Profile.EXT4);
        index(FSDirectory.open(indexPath(disk)));
        disk.cutPower();

        try (Directory directory = FSDirectory.open(indexPath(disk));
                DirectoryReader reader = DirectoryReader.open(directory)) {
            assertThat(directory).isInstanceOf(MMapDirectory.class);
            assertThat(reader.storedFields().document(0).get("id")).isNotNull();
            assertThat(reader.numDocs()).isEqualTo(COMMITS * DOCUMENTS_PER_COMMIT);
        }
    }
}
