package dev.miniwal.spring.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/** Starts a database before a context's beans, and overrides the properties that would lead them to another. */
public record DataSourceCustomizer() implements ContextCustomizerFactory, ContextCustomizer {
    /** These win over {@code spring.datasource.url} where the application sets them. */
    private static final List<String> OTHER_URLS =
            List.of("spring.datasource.hikari.jdbc-url", "spring.flyway.url", "spring.liquibase.url");

    @Override
    public ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        return this;
    }

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        ContextDatabase database = new ContextDatabase();
        DefaultSingletonBeanRegistry beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
        beans.registerSingleton(ContextDatabase.class.getName(), database);
        // The first to be registered is the last to be destroyed, so beans can run SQL as they close.
        beans.registerDisposableBean(ContextDatabase.class.getName(), database::close);

        ConfigurableEnvironment environment = context.getEnvironment();
        String url = database.board().jdbcUrl();
        Map<String, Object> properties = new HashMap<>(Map.of(
                "spring.datasource.url", url,
                "spring.datasource.driver-class-name", "org.postgresql.Driver",
                "spring.datasource.username", "miniwal",
                "spring.datasource.password", "",
                "spring.test.database.replace", "none"));
        OTHER_URLS.stream().filter(environment::containsProperty).forEach(name -> properties.put(name, url));
        environment.getPropertySources().addFirst(new MapPropertySource("miniwal", properties));
    }
}
