package dev.miniwal.recorder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.recorder.internal.format.Event;
import dev.miniwal.recorder.internal.format.Origin;
import dev.miniwal.recorder.internal.format.RecordingWriter;
import dev.miniwal.recorder.internal.os.Processes;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Making a recording, and all the ways in which that is refused. */
class RecordTest extends Workbench {
    @Test
    void onlyWhatReachesStandardOutputIsOutput() throws Exception {
        Recording recording =
                shell("echo one; echo two >f; echo three >&2; x=$(echo four); echo five >/dev/stdout; cat f");
        assertThat(out.toString(UTF_8)).isEqualTo("one\nfive\ntwo\n");
        assertThat(err.toString(UTF_8)).isEqualTo("three\n");
        assertThat(recording.operations())
                .containsExactly(
                        "#1 print \"one\\n\"",
                        "#2 create /f",
                        "#3 write /f 4 bytes at 0",
                        "#4 print \"five\\n\"",
                        "#5 print \"two\\n\"");
    }

    @Test
    void oddNamesPipesAndCopiesFromOutsideAreFollowed() throws Exception {
        Files.writeString(folder.resolve("outside"), "from outside");
        assertThat(shell("cp --reflink=never ../outside 'a \"<b>, @\n'; mkfifo p; echo x >p & cat p >/dev/null; rm p")
                        .operations())
                .containsExactly("#1 create /a \"<b>, @\\n", "#2 write /a \"<b>, @\\n 12 bytes at 0");
    }

    @Test
    void dataIsStoredOnce() throws Exception {
        byte[] noise = new byte[1 << 18];
        new Random(1).nextBytes(noise);
        Files.write(data.resolve("a"), noise);
        shell("for n in 1 2 3; do dd if=a of=$n bs=64k; done; head -c 1M /dev/zero >z");
        assertThat(Files.size(file)).isBetween(1L << 18, 5L << 16);
    }

    @Test
    void aChangeFromOutsideTheCommandIsCaughtByTheComparison() throws Exception {
        Files.writeString(data.resolve("a"), "before");
        Files.createLink(folder.resolve("alias"), data.resolve("a"));
        Files.writeString(file, "an older recording");
        assertThat(refusal(() -> shell("printf behind 1<>../alias")))
                .contains("/a differs from the recording at byte 2. The likely cause is");
        assertThat(file).hasContent("an older recording");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        echo x >../t; mv ../t a; rm a               | /a was moved in from
        mkdir ../wal; ln -s ../wal w; cd w; : >log  | /w leads by a symbolic link to
        echo x >../t; ln ../t c                     | /c was linked to a file that is not recorded
        cd ..; rmdir data                           | record the directory above it
        truncate -s 5G a                            | /a is larger than the 4 GiB
        exit 3                                      | the command failed: sh exited with 3
        kill -9 $$                                  | sh killed by SIGKILL
        """)
    void isRefused(String script, String message) {
        assertThat(refusal(() -> shell(script))).contains(message);
        assertThat(folder.toFile().list()).noneMatch(name -> name.contains("recording"));
    }

    @Test
    void aFailingCommandTakesItsDaemonsAlong() throws Exception {
        assertThat(refusal(() -> shell("setsid sleep 600 & echo $!; exit 1"))).contains("exited with 1");
        assertThat(ProcessHandle.of(Long.parseLong(out.toString(UTF_8).strip()))
                        .flatMap(process -> process.info().command()))
                .isEmpty();
    }

    @Test
    void anEndlessCommandIsStoppedAtTheLimit() {
        mostBytes = 1 << 20;
        assertThat(refusal(() -> shell("cat /dev/urandom >a"))).contains("at most 1 MiB");
    }

    @Test
    void whatIsMissingIsNamed() throws Exception {
        assertThat(refusal(() -> record("no-such-program"))).startsWith("cannot run no-such-program");
        assertThat(refusal(() -> Processes.requireLinux("Mac OS X"))).contains("need Linux, and this is Mac OS X");
        assertThat(refusal(() -> Recorder.of(folder.resolve("no")).record(file, "true")))
                .contains("no is not a directory");
        assertThat(refusal(() -> Recorder.of(folder).record(file, "true"))).contains("cannot lie in the directory");
        strace = "no-such-strace";
        assertThat(refusal(() -> record("true"))).contains("needs strace");
    }

    @Test
    void withoutPermissionToTraceItSaysSo() throws Exception {
        // A process can have only one tracer.
        Path traced =
                Files.writeString(folder.resolve("traced"), "#!/bin/sh\nexec strace -f -o /dev/null strace \"$@\"\n");
        Files.setAttribute(traced, "unix:mode", 0700);
        strace = traced.toString();
        assertThat(refusal(() -> record("true"))).contains("no permission to trace");
    }

    @Test
    void everyCutAndEveryFlippedByteOfARecordingIsRefused() throws Exception {
        shell("echo x >a; mv a b; echo done");
        byte[] whole = Files.readAllBytes(file);
        for (int i = 0; i < whole.length; i++) {
            byte[] flipped = whole.clone();
            flipped[i] ^= 4;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, i))) {
                Path copy = Files.write(folder.resolve("copy"), damaged);
                assertThat(refusal(() -> Recording.of(copy).operations()))
                        .containsAnyOf("is damaged", "is not a recording", "of version 5");
            }
        }
    }

    @Test
    void aNameCannotLeadOutOfTheState() throws Exception {
        try (OutputStream stream = Files.newOutputStream(file)) {
            RecordingWriter writer = new RecordingWriter(stream, Origin.of(data), mostBytes);
            writer.add("p", new Event.Create(2, new Event.Name(1, "/.."), Event.Type.DIRECTORY, 0700, ""));
            writer.finish();
        }
        assertThat(refusal(() -> Recording.of(file).verify((state, output) -> {})))
                .contains("is damaged");
    }
}
