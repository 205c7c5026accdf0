package dev.miniwal.tests.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import dev.miniwal.tests.Program;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.ImmutableCapabilities;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpMethod;

/**
 * A browser that has been started. Selenium Manager, which would download one and report usage, is not on the class path.
 *
 * @param errors those of the page's console since the last call
 * @param narrow holds a pop-up's page to the width that was asked for, if the browser would make it wider
 */
record Driver(RemoteWebDriver remote, Supplier<List<String>> errors, IntConsumer narrow, Runnable stop) {
    static Driver chromium(Path downloads) throws IOException {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onThePath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments("--window-size=1280,860")
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (new UnixSystem().getUid() == 0) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, Level.WARNING.getName()));
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onThePath("chromedriver"))
                .withEnvironment(homeIn(downloads))
                .build();
        service.start();
        try {
            CommandInfo devTools = new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST);
            RemoteWebDriver remote = new RemoteWebDriver(
                    new HttpCommandExecutor(Map.of("devTools", devTools), service.getUrl()), options);
            IntConsumer narrow = width -> new RemoteExecuteMethod(remote)
                    .execute(
                            "devTools",
                            Map.of(
                                    "cmd",
                                    "Emulation.setDeviceMetricsOverride",
                                    "params",
                                    Map.of("width", width, "height", 0, "deviceScaleFactor", 1, "mobile", false)));
            return new Driver(
                    remote,
                    () -> remote.manage().logs().get(LogType.BROWSER).getAll().stream()
                            .map(LogEntry::getMessage)
                            .toList(),
                    narrow,
                    service::stop);
        } catch (RuntimeException noBrowser) {
            service.stop();
            throw noBrowser;
        }
    }

    static Driver firefox(Path downloads) throws IOException {
        Map<String, Object> preferences = Map.of(
                "browser.download.folderList",
                2,
                "browser.download.dir",
                downloads.toString(),
                "browser.download.alwaysOpenPanel",
                false,
                // The lab has an address and no name, so Firefox need reach nothing else.
                "network.dns.disabled",
                true,
                "network.proxy.type",
                0);
        Map<String, Object> options = Map.of(
                "binary",
                onThePath("firefox-esr").toString(),
                "args",
                List.of("-headless", "-width=1280", "-height=860"),
                "prefs",
                preferences);
        ProcessBuilder command = new ProcessBuilder(
                        onThePath("geckodriver").toString(), "--port=0", "--websocket-port=0")
                .redirectErrorStream(true);
        command.environment().putAll(homeIn(downloads));
        Process gecko = command.start();
        try {
            BufferedReader output = gecko.inputReader(UTF_8);
            URI address = URI.create("http://" + output.readLine().replaceFirst(".*Listening on ", ""));
            // Firefox has no log to ask for, but prints each script's errors.
            Queue<String> errors = new ConcurrentLinkedQueue<>();
            Thread reader = new Thread(() -> output.lines()
                    .filter(line -> line.startsWith("JavaScript error: http"))
                    .forEach(errors::add));
            reader.setDaemon(true);
            reader.start();
            RemoteWebDriver remote = new RemoteWebDriver(
                    address.toURL(), new ImmutableCapabilities("moz:firefoxOptions", options), false);
            return new Driver(
                    remote,
                    () -> Stream.generate(errors::poll)
                            .takeWhile(Objects::nonNull)
                            .toList(),
                    width -> {},
                    gecko.toHandle()::destroy);
        } catch (IOException | RuntimeException noBrowser) {
            gecko.destroy();
            throw noBrowser;
        }
    }

    /** A browser leaves sockets and settings behind, and Chromium does not download into its home directory itself. */
    private static Map<String, String> homeIn(Path downloads) throws IOException {
        String home = Files.createDirectory(downloads.resolve("home")).toString();
        return Map.of("HOME", home, "TMPDIR", home);
    }

    private static File onThePath(String name) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> Program.missing(name + " is not on the PATH"))
                .toFile();
    }
}
