package dev.miniwal.testkit.junit;

import dev.miniwal.database.Database;
import dev.miniwal.simdisk.SimDisk;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** All that a user's method can ask for in its parameters. */
record Fixture(Machine machine, Promises<?> promises) {
    private static final Map<Class<?>, Function<Fixture, Object>> BY_TYPE = Map.of(
            Machine.class, Fixture::machine,
            Promises.class, Fixture::promises,
            Database.class, fixture -> fixture.machine.database(),
            DataSource.class, fixture -> fixture.machine.dataSource(),
            SimDisk.class, fixture -> fixture.machine.disk(),
            Path.class, fixture -> fixture.machine.disk().root());

    Fixture(Machine machine) {
        this(machine, new Promises<>(machine.disk()));
    }

    static boolean offers(Parameter parameter) {
        return sourceOf(parameter) != null;
    }

    Object argumentFor(Parameter parameter) {
        return requireSource(parameter).apply(this);
    }

    /** Refuses a method that {@link #call} could not supply. */
    static void requireCallable(Method method) {
        Arrays.stream(method.getParameters()).forEach(Fixture::requireSource);
    }

    /** Whatever the method throws comes through unchanged, checked or not. */
    void call(Method method, @Nullable Object instance) {
        Object[] arguments =
                Arrays.stream(method.getParameters()).map(this::argumentFor).toArray();
        ReflectionSupport.invokeMethod(method, instance, arguments);
    }

    private static Function<Fixture, Object> requireSource(Parameter parameter) {
        Function<Fixture, Object> source = sourceOf(parameter);
        if (source == null) {
            throw new ExtensionConfigurationException(
                    parameter.getDeclaringExecutable().getName() + " cannot be given its "
                            + parameter.getType().getSimpleName() + " parameter: it may take a Machine, Database,"
                            + " DataSource, @JdbcUrl String, SimDisk, Path or Promises");
        }
        return source;
    }

    private static @Nullable Function<Fixture, Object> sourceOf(Parameter parameter) {
        if (parameter.getType() == String.class && parameter.isAnnotationPresent(JdbcUrl.class)) {
            return fixture -> fixture.machine.jdbcUrl();
        }
        return AnnotationSupport.isAnnotated(parameter, TempDir.class) ? null : BY_TYPE.get(parameter.getType());
    }
}
