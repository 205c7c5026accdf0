package dev.miniwal.storage.spi;

import static dev.miniwal.storage.spi.Client.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.miniwal.engine.DataDirectory;
import dev.miniwal.simdisk.model.Fault;
import dev.miniwal.simdisk.model.Survival;
import dev.miniwal.simdisk.model.Trigger;
import dev.miniwal.simdisk.model.When;
import dev.miniwal.storage.spi.error.StorageException;
import dev.miniwal.wal.DamagedLogException;
import dev.miniwal.wal.InjectionPoint;
import dev.miniwal.wal.Lsn;
import dev.miniwal.wal.WalException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Each test has the log damaged at {@link #cut}, past which some pages were written. */
class SalvageTest extends WithTable {
    private static final String ROW = "x".repeat(1000);

    private Lsn cut;

    private void fromHereOnIsLost() {
        site.engine().checkpoint();
        cut = site.engine().insertLsn();
    }

    /** Spreads new rows over all of a table's leaves, which splits them. */
    private void interleave(Client client) {
        IntStream.range(0, 200).forEach(i -> client.insert(key(i * 7 % 200) + "+", ROW));
    }

    private void saveAndKill() {
        site.engine().injectionPoints().attach(InjectionPoint.CHECKPOINT_BEFORE_CONTROL, InjectionPoint.Action.ERROR);
        assertThatThrownBy(site.engine()::checkpoint).isInstanceOf(WalException.class);
        site.kill();
    }

    private SalvagePreview.Report damageAndSalvage() throws IOException {
        site.kill();
        site.disk.flipBit(
                site.directory.resolve("pg_wal/00000001%016X".formatted(cut.value() >> 20)),
                cut.value() % (1 << 20) + 5,
                0);
        assertThatThrownBy(site::open).isInstanceOf(DamagedLogException.class);
        assertThatThrownBy(site::check).isInstanceOf(DamagedLogException.class);
        SalvagePreview.Report preview =
                SalvagePreview.of(site.directory, record -> {}).orElseThrow();
        DataDirectory.at(site.directory).salvage(record -> {});
        return preview;
    }

    @Test
    void aTableThatIsAheadIsNamedAndClosedUntilItIsTruncatedAndOthersAreWhole() throws IOException {
        ann.fill(0, 200, ROW).on("other").create().fill(0, 3, "kept").commit().on("t");
        fromHereOnIsLost();
        interleave(ann);

        assertThat(damageAndSalvage().quarantined()).containsExactly("t");

        site.open().cutPowerAndRecover(Survival.NOTHING);
        Client client = site.connect();
        assertThatThrownBy(client::rows).hasMessageContaining("table \"t\" is ahead of the log");
        assertThatThrownBy(() -> client.insert("new", "")).isInstanceOf(StorageException.class);
        assertThat(site.check().damage()).singleElement().asString().contains("table \"t\" is ahead");
        assertThat(client.abort().on("other").rows()).hasSize(3);

        client.on("t").truncate().insert("new", "row").commit();
        site.restart();
        assertThat(site.connect().rows()).containsOnlyKeys("new");
        assertThat(site.check().damage()).isEmpty();
    }

    @Test
    void whatIsLeftCanBeReadOut() throws IOException {
        ann.fill(0, 200, ROW).commit();
        fromHereOnIsLost();
        interleave(ann);
        saveAndKill();
        damageAndSalvage();

        Client reader = site.set("salvaged_rows=committed").open().connect();
        assertThat(reader.rows()).hasSize(200);
        assertThat(reader.get(key(7))).isEqualTo(ROW);
        assertThat(reader.get(key(7) + "+")).isNull();
        assertThatThrownBy(() -> reader.set(key(7), "no")).isInstanceOf(StorageException.class);
        site.kill();
        assertThat(site.set("salvaged_rows=all").open().connect().rows()).hasSize(400);
    }

    @Test
    void aTableWhoseFileWasReplacedPastTheCutIsNamed() throws IOException {
        ann.fill(0, 10, ROW).commit();
        fromHereOnIsLost();
        ann.truncate().commit();

        assertThat(damageAndSalvage().quarantined()).containsExactly("t");

        Client client = site.open().connect();
        assertThatThrownBy(client::rows).isInstanceOf(StorageException.class);
        assertThat(client.abort().truncate().commit().rows()).isEmpty();
    }

    @Test
    void noNumberThatTheLostLogGaveOutIsGivenOutAgain() throws IOException {
        ann.table().nextValue(1);
        ann.commit();
        fromHereOnIsLost();
        long used = LongStream.range(0, 5000)
                .map(i -> ann.table().nextValue(1))
                .max()
                .orElseThrow();
        long unusedUntilNow = ann.table().nextValue(2);
        int file = ann.on("lost").create().fill(0, 200, ROW).table().id();
        long transaction = ann.session.id();

        assertThat(damageAndSalvage().unnamed()).containsExactly("base/" + file);

        Client client = site.open().connect();
        assertThat(site.directory.resolve("salvaged/" + file)).exists();
        client.truncate();
        assertThat(client.table().nextValue(1)).isGreaterThan(used);
        assertThat(client.table().nextValue(2)).isGreaterThan(unusedUntilNow);
        assertThat(client.table().id()).isGreaterThan(file);
        assertThat(client.session.id()).isGreaterThan(transaction);
    }

    @Test
    void aCatalogThatIsAheadIsRebuiltWhereverThePowerIsCut() throws IOException {
        ann.fill(0, 3, "kept").commit();
        fromHereOnIsLost();
        IntStream.range(0, 100)
                .forEach(i -> ann.on("a long name ".repeat(10) + i).create());
        saveAndKill();
        assertThat(damageAndSalvage().quarantined()).isEmpty();

        for (int changes = 1; !site.engine().isRunning(); changes += 1 + changes / 3) {
            Trigger cutShort = site.disk.inject(When.change().nth(changes), Fault.powerCut(Survival.SEEDED));
            catchThrowable(site::open);
            cutShort.cancel();
            if (site.disk.isDown()) {
                site.kill();
                site.disk.restart();
            }
        }
        assertThat(site.connect().tableNames()).containsExactly("t");
        assertThat(site.connect().rows()).hasSize(3);
        site.close();
        assertThat(site.check().damage()).isEmpty();
    }

    @Test
    void aFileThatTheCatalogHasForgottenIsNotDeleted() throws IOException {
        site.restart();
        byte[] olderCatalog = Files.readAllBytes(site.file(1259));
        Path file = site.file(site.connect()
                .on("later")
                .create()
                .fill(0, 3, ROW)
                .commit()
                .table()
                .id());
        site.close();
        Files.write(site.file(1259), olderCatalog);

        site.open();

        assertThat(file).exists();
    }
}
