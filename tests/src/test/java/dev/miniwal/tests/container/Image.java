package dev.miniwal.tests.container;

import com.github.dockerjava.api.DockerClient;
import dev.miniwal.tests.Miniwal;
import dev.miniwal.tests.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An image made of this machine's Java, the miniwal jar and {@link Inside}, so that nothing is pulled. */
record Image(DockerClient docker, String name) implements AutoCloseable {
    private static final String MODULES = "java.sql,java.naming,java.management,java.security.sasl,jdk.unsupported";
    private static final Pattern LIBRARY = Pattern.compile("(/\\S+) \\(0x");

    static Image build(DockerClient docker, Path scratch) throws IOException {
        Path root = Files.createDirectory(scratch.resolve("root"));
        Path jlink = Path.of(System.getProperty("java.home"), "bin", "jlink");
        Program.of(jlink, "--add-modules", MODULES, "--output", root.resolve("java"))
                .run()
                .success();
        for (String library : systemLibrariesOf(root.resolve("java"))) {
            try (InputStream content = Files.newInputStream(Path.of(library))) {
                add(content, root.resolve(library.substring(1))).toFile().setExecutable(true, false);
            }
        }
        Files.copy(Miniwal.jarFile(), root.resolve("miniwal.jar"));
        String inside = Inside.class.getName().replace('.', '/') + ".class";
        try (InputStream content = Inside.class.getResourceAsStream("/" + inside)) {
            add(content, root.resolve("classes").resolve(inside));
        }
        Files.createDirectory(root.resolve("tmp"));

        Path archive = scratch.resolve("image.tar");
        Program.of("tar", "-cf", archive, "-C", root, ".").run().success();
        String name = "miniwal-test:" + UUID.randomUUID();
        Program.of("docker", "import", archive, name).run().success();
        return new Image(docker, name);
    }

    /** The {@code miniwal} command, as the image runs it. */
    static String[] miniwal(String arguments) {
        return ("/java/bin/java -jar /miniwal.jar " + arguments).split(" ", -1);
    }

    /** One of the jobs of {@link Inside}. */
    static String[] inside(String job) {
        return new String[] {"/java/bin/java", "-cp", "/miniwal.jar:/classes", Inside.class.getName(), job};
    }

    @Override
    public void close() {
        docker.removeImageCmd(name).withForce(true).exec();
    }

    private static List<String> systemLibrariesOf(Path runtime) throws IOException {
        try (Stream<Path> files = Files.walk(runtime)) {
            Object[] libraries =
                    files.filter(file -> file.toString().endsWith(".so")).toArray();
            String needs = Program.of("ldd", runtime.resolve("bin/java"))
                    .with(libraries)
                    .run()
                    .success();
            return LIBRARY.matcher(needs)
                    .results()
                    .map(match -> match.group(1))
                    .filter(library -> !Path.of(library).startsWith(runtime))
                    .distinct()
                    .toList();
        }
    }

    private static Path add(InputStream content, Path file) throws IOException {
        Files.createDirectories(file.getParent());
        Files.copy(content, file);
        return file;
    }
}
