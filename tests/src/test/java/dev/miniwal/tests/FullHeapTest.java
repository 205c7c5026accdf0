package dev.miniwal.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.database.Database;
import dev.miniwal.engine.Engine;
import dev.miniwal.server.Server;
import dev.miniwal.wal.EngineStoppedException;
import dev.miniwal.wal.WalListener;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The heap runs out for every thread at once, not only for the one that filled it. */
class FullHeapTest {
    @Test
    void theEngineStopsAndSaysWhyWhileTheServerStillAnswers(@TempDir Path scratch) {
        Path data = Miniwal.init(scratch.resolve("data"));
        Program.Outcome outcome = Miniwal.java("-Xmx32m", "-XX:+UseSerialGC")
                .with("-cp", System.getProperty("java.class.path"), Glutton.class.getName(), data)
                .run();
        assertThat(outcome.success().lines())
                .containsExactly("the engine has stopped: out of memory (Java heap space)", "57P03");
        assertThat(outcome.err()).doesNotContain("Exception");
        assertThat(Miniwal.sql(data, "select n from kept")).isEqualTo("7");
    }

    /** Takes the whole heap until the engine stops, gives it back, and prints what it is told. */
    static final class Glutton {
        private static Object[] hoard;

        public static void main(String[] args) throws Exception {
            BlockingQueue<String> notices = new LinkedBlockingQueue<>();
            Database database = Database.builder(Path.of(args[0]))
                    .set("archive_timeout", "1s") // The checkpointer then wakes, and needs memory.
                    .listener(new WalListener() {
                        @Override
                        public void panicked(EngineStoppedException reason) {
                            notices.add(reason.getMessage());
                        }
                    })
                    .open();
            Server server = Server.start(database);
            Connection client = server.dataSource().getConnection();
            client.createStatement().execute("create table kept (n int); insert into kept values (7)");
            starve(database.engine());
            System.out.println(notices.take());
            try {
                server.dataSource().getConnection().close();
            } catch (SQLException refusal) {
                System.out.println(refusal.getSQLState());
            }
            client.close();
        }

        private static void starve(Engine engine) {
            int size = 1 << 16;
            while (engine.isRunning()) {
                try {
                    Object[] more = new Object[size];
                    more[0] = hoard;
                    hoard = more;
                } catch (OutOfMemoryError full) {
                    size = Math.max(1, size / 2);
                }
            }
            hoard = null;
        }
    }
}
