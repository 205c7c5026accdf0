package dev.miniwal.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.PrintWriter;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Runs the class of tests that its argument names, and prints how many passed. */
@SpringBootApplication
public class Suite {
    protected Suite() {}

    public static void main(String[] arguments) {
        String tests = Suite.class.getPackageName() + "." + arguments[0];
        SummaryGeneratingListener results = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectClass(tests))
                                .build(),
                        results);
        results.getSummary().printFailuresTo(new PrintWriter(System.out, true, UTF_8));
        System.out.println(results.getSummary().getTestsSucceededCount() + " tests passed");
        System.exit(results.getSummary().getTotalFailureCount() == 0 ? 0 : 1);
    }
}
