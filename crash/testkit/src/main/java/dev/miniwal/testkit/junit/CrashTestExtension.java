package dev.miniwal.testkit.junit;

import dev.miniwal.testkit.spi.extension.Surroundings;
import dev.miniwal.testkit.spi.relay.Switchboard;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;

/** Turns a {@link CrashTest} into its runs, each a test of its own with the whole life cycle around it. */
final class CrashTestExtension implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext test) {
        return AnnotationSupport.isAnnotated(test.getTestMethod(), CrashTest.class);
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext test) {
        Campaign campaign = new Campaign(test);
        if (Surroundings.switchboard(test).isPresent()) {
            return campaign.runs();
        }
        // One port for all the runs, so that a pool may be kept from one to the next.
        Switchboard board = new Switchboard();
        Surroundings.setSwitchboard(test, board);
        return campaign.runs().onClose(board::close);
    }
}
