package dev.miniwal.testkit.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;

/** A run of some sample tests in a JUnit of their own. The samples are disabled for every other JUnit. */
record Launch(EngineExecutionResults results) {
    static Launch of(Class<?> sample, String... parameters) {
        return of(selectClass(sample), parameters);
    }

    static Launch method(Class<?> sample, String name, String... parameters) {
        Method method = Arrays.stream(sample.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return of(selectMethod(sample, method), parameters);
    }

    private static Launch of(DiscoverySelector selector, String... parameters) {
        EngineTestKit.Builder junit = EngineTestKit.engine("junit-jupiter")
                .selectors(selector)
                .configurationParameter("junit.jupiter.conditions.deactivate", "org.junit.*DisabledCondition");
        for (String parameter : parameters) {
            String[] parts = parameter.split("=", 2);
            junit.configurationParameter(parts[0], parts[1]);
        }
        return new Launch(junit.execute());
    }

    /** The names of the runs, none of which may have failed. */
    List<String> passed() {
        assertThat(failures()).isEmpty();
        return results.testEvents()
                .succeeded()
                .map(event -> event.getTestDescriptor().getDisplayName())
                .toList();
    }

    /** What a crash test that passed says that it covered. */
    String coverage() {
        return results.allEvents()
                .reportingEntryPublished()
                .map(event -> event.getRequiredPayload(ReportEntry.class)
                        .getKeyValuePairs()
                        .get("miniwal"))
                .findFirst()
                .orElseThrow();
    }

    Throwable failure() {
        assertThat(failures()).hasSize(1);
        return failures().get(0);
    }

    private List<Throwable> failures() {
        return results.allEvents()
                .failed()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow())
                .toList();
    }
}
