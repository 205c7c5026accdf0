package dev.miniwal.simdisk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's Java blocks as one program, and expects it to print the manual's text blocks. */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("```(\\w+)\n(.*?)```", Pattern.DOTALL);

    @Test
    void theExamplesPrintWhatTheManualSays(@TempDir Path scratch) throws Exception {
        Path manual = Path.of(System.getProperty("miniwal.root", ".."), "docs", "simdisk.md");
        List<MatchResult> blocks =
                BLOCK.matcher(Files.readString(manual)).results().toList();
        StringBuilder imports = new StringBuilder();
        StringBuilder members = new StringBuilder();
        StringBuilder statements = new StringBuilder();
        for (MatchResult block : blocks) {
            String code = block.group(2).replace("System.out.", "out.");
            if (code.startsWith("import ")) {
                imports.append(code);
            } else if (code.startsWith("static ")) {
                members.append(code);
            } else if (block.group(1).equals("java")) {
                statements.append("{\n").append(code).append("}\n");
            }
        }
        String program = imports + "public class Example {\n" + members
                + "public static void run(java.io.PrintStream out) throws Exception {\n" + statements + "}}";

        assertThat(outputOf(Files.writeString(scratch.resolve("Example.java"), program)))
                .isNotBlank()
                .isEqualToNormalizingNewlines(blocks.stream()
                        .filter(block -> block.group(1).equals("text"))
                        .map(block -> block.group(2))
                        .collect(Collectors.joining()));
    }

    private static String outputOf(Path source) throws Exception {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, output, output, "-proc:none", source.toString());
        assertThat(status).as(output.toString(UTF_8)).isZero();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {source.getParent().toUri().toURL()})) {
            loader.loadClass("Example")
                    .getMethod("run", PrintStream.class)
                    .invoke(null, new PrintStream(output, true, UTF_8));
        }
        // The program's line numbers are not the manual's.
        return output.toString(UTF_8).replaceAll("Example.java:\\d+", "Example.java:7");
    }
}
