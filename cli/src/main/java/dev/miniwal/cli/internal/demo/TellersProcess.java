package dev.miniwal.cli.internal.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.miniwal.cli.internal.Refusal;
import dev.miniwal.cli.internal.demo.News.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** {@link Tellers} in a JVM of their own, as seen by whoever will kill it. For one thread. */
public final class TellersProcess implements AutoCloseable {
    private final Process process;
    private final BufferedReader lines;
    private final Consumer<News> listener;
    private final List<Long> acknowledged = new ArrayList<>();

    public TellersProcess(Path directory, long firstId, Map<String, String> settings, Consumer<News> listener)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // It lives for a second or so, and a killed JVM would leave its performance file behind.
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                // These three only keep Chronicle and the JDK from printing advice in the middle of the story.
                "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Tellers.class.getName(),
                directory.toString(),
                Long.toString(firstId)));
        settings.forEach((name, value) -> command.add(name + "=" + value));
        this.process = new ProcessBuilder(command).redirectErrorStream(true).start();
        this.lines = process.inputReader(UTF_8);
        this.listener = listener;
    }

    public long pid() {
        return process.pid();
    }

    /** The ids of the transfers whose commit has returned. */
    public List<Long> acknowledged() {
        return acknowledged;
    }

    /** Listens until so many more lines of one kind have come. */
    public void await(int count, Kind kind) throws IOException {
        for (int heard = 0; heard < count; ) {
            String line = lines.readLine();
            if (line == null) {
                throw new Refusal("the tellers' process ended by itself");
            }
            heard += hear(line) == kind ? 1 : 0;
        }
    }

    /** Sends SIGKILL, and hears what was said before it struck. {@link Process#destroy} would drop that. */
    public void kill() {
        process.toHandle().destroyForcibly();
        lines.lines().forEach(this::hear);
        process.onExit().join();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private Kind hear(String line) {
        News news = News.parse(line);
        if (news.kind() == Kind.ACKNOWLEDGED) {
            acknowledged.add(Long.valueOf(news.text()));
        }
        listener.accept(news);
        return news.kind();
    }
}
