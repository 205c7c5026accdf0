package dev.miniwal.tests.container;

import static dev.miniwal.tests.container.Image.inside;
import static dev.miniwal.tests.container.Image.miniwal;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import dev.miniwal.tests.Miniwal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;

@Timeout(900)
class ServerInContainerTest {
    private static final int KILLS = 3 * Miniwal.EFFORT;
    private static final int COMMITS_BEFORE_A_KILL = 500;
    private static final int KILLED = 128 + 9;

    private DockerClient docker;
    private Image image;
    private GenericContainer<?> container;

    @BeforeEach
    void buildImage(@TempDir Path scratch) throws IOException {
        docker = Docker.client();
        image = Image.build(docker, scratch);
        container = new GenericContainer<>(image.name())
                .withImagePullPolicy(name -> false)
                .withNetworkMode("none");
    }

    @AfterEach
    void removeImage() {
        if (container != null) {
            container.stop();
            image.close();
        }
    }

    @Test
    void killedUnderLoadItKeepsEveryAcknowledgedCommit() throws InterruptedException {
        container.withCommand(miniwal("serve -D /data")).start();
        run("create");

        for (int kill = 0; kill < KILLS; kill++) {
            Exec load = startLoad();
            docker.killContainerCmd(container.getContainerId()).exec();
            assertThat(docker.waitContainerCmd(container.getContainerId())
                            .start()
                            .awaitStatusCode())
                    .isEqualTo(KILLED);
            String acknowledgements = load.output();

            docker.startContainerCmd(container.getContainerId()).exec();
            assertKept(acknowledgements);
        }
    }

    @Test
    void outOfSpaceItStopsAndKeepsEveryAcknowledgedCommit() throws InterruptedException {
        // A tmpfs ends with its container, so here the server is not the container's first process.
        container
                .withTmpFs(Map.of("/data", "size=28m"))
                .withCommand(inside("idle"))
                .start();
        run("take-space");
        Exec.start(container, miniwal("init -D /data/db --wal-segsize 1")).outputOnExit(0);
        Exec server = Exec.start(container, miniwal("serve -D /data/db"));
        run("create");

        String acknowledgements = run("load");
        assertThat(server.outputOnExit(1)).contains("No space left on device");

        run("free-space");
        Exec.start(container, miniwal("serve -D /data/db"));
        assertKept(acknowledgements);
        startLoad();
    }

    private String run(String job) throws InterruptedException {
        return Exec.start(container, inside(job)).outputOnExit(0);
    }

    /** Returns once every committer is well under way. */
    private Exec startLoad() throws InterruptedException {
        Exec load = Exec.start(container, inside("load"));
        load.await(output -> output.lines().count() >= COMMITS_BEFORE_A_KILL
                && highest("acknowledged", output).size() == Inside.COMMITTERS);
        return load;
    }

    private void assertKept(String acknowledgements) throws InterruptedException {
        Map<Integer, Integer> acknowledged = highest("acknowledged", acknowledgements);
        Map<Integer, Integer> found = highest("found", run("audit"));
        System.out.println("acknowledged " + acknowledged.values() + ", found " + found.values());

        assertThat(acknowledged).hasSize(Inside.COMMITTERS);
        acknowledged.forEach((committer, last) -> assertThat(found.get(committer))
                .as("the last entry of committer %d", committer)
                .isBetween(last, last + 1));
    }

    /** The highest number that each committer has in the lines that begin with a word. */
    private static Map<Integer, Integer> highest(String word, String output) {
        Map<Integer, Integer> highest = new TreeMap<>();
        Pattern.compile(word + " (\\d+) (\\d+)\n")
                .matcher(output)
                .results()
                .forEach(line ->
                        highest.merge(Integer.valueOf(line.group(1)), Integer.valueOf(line.group(2)), Math::max));
        return highest;
    }
}
