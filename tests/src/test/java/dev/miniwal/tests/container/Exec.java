package dev.miniwal.tests.container;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.async.ResultCallback;
import com.github.dockerjava.api.model.Frame;
import java.util.function.Predicate;
import org.testcontainers.containers.GenericContainer;

/** A program that runs in a container while the test reads its output. */
final class Exec extends ResultCallback.Adapter<Frame> {
    private final DockerClient docker;
    private final String id;
    private final StringBuilder output = new StringBuilder();
    private boolean ended;

    private Exec(DockerClient docker, String id) {
        this.docker = docker;
        this.id = id;
    }

    static Exec start(GenericContainer<?> container, String... command) {
        DockerClient docker = container.getDockerClient();
        String id = docker.execCreateCmd(container.getContainerId())
                .withCmd(command)
                .withAttachStdout(true)
                .withAttachStderr(true)
                .exec()
                .getId();
        return docker.execStartCmd(id).exec(new Exec(docker, id));
    }

    synchronized void await(Predicate<String> wanted) throws InterruptedException {
        while (!ended && !wanted.test(output.toString())) {
            wait();
        }
        assertThat(output.toString()).as("the output of a program that ended").matches(wanted);
    }

    /** Waits for the end, however it comes. */
    synchronized String output() throws InterruptedException {
        while (!ended) {
            wait();
        }
        return output.toString();
    }

    String outputOnExit(long status) throws InterruptedException {
        String all = output();
        assertThat(docker.inspectExecCmd(id).exec().getExitCodeLong())
                .as("exit status, after %s", all)
                .isEqualTo(status);
        return all;
    }

    @Override
    public synchronized void onNext(Frame frame) {
        output.append(new String(frame.getPayload(), UTF_8));
        notifyAll();
    }

    @Override
    public void onError(Throwable failure) {
        onNext(new Frame(null, ("\n" + failure).getBytes(UTF_8)));
        onComplete();
    }

    @Override
    public synchronized void onComplete() {
        super.onComplete();
        ended = true;
        notifyAll();
    }
}
