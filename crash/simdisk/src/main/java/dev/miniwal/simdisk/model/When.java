package dev.miniwal.simdisk.model;

import dev.miniwal.simdisk.model.Operation.Kind;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Chooses the operation that a fault hits: {@code When.sync("pg_wal").nth(2)}. Matches are counted from the moment
 * that the fault is set, and by default the first one is hit, before it takes effect. Instances are immutable.
 *
 * <p>A path pattern matches the last names of a path, or the whole path if it begins with a slash. In it, {@code *}
 * stands for any part of one name, {@code **} for any part of a path, and {@code ?} for one character.
 */
public final class When {
    private static final Pattern TOKEN = Pattern.compile("\\*\\*|.", Pattern.DOTALL);

    private final String description;
    private final Predicate<Operation> filter;
    private final long ordinal;
    private final boolean repeating;
    private final boolean late;

    private When(String description, Predicate<Operation> filter, long ordinal, boolean repeating, boolean late) {
        this.description = Objects.requireNonNull(description, "description");
        this.filter = Objects.requireNonNull(filter, "filter");
        this.ordinal = ordinal;
        this.repeating = repeating;
        this.late = late;
    }

    /** The operation that has this {@linkplain Operation#number() number}. */
    public static When operation(long number) {
        requireCount(number);
        return matching("operation #" + number, operation -> operation.number() == number);
    }

    /** Any operation at all. */
    public static When any() {
        return matching("any operation", operation -> true);
    }

    /** Any operation that {@linkplain Kind#isChange() can alter what a power cut leaves}. */
    public static When change() {
        return matching("any change", operation -> operation.kind().isChange());
    }

    /** A read of a matching file. */
    public static When read(String pathPattern) {
        return on("read", pathPattern, Kind.READ);
    }

    /** A write to a matching file. */
    public static When write(String pathPattern) {
        return on("write", pathPattern, Kind.WRITE);
    }

    /** A sync, of either kind, of a matching file or directory. */
    public static When sync(String pathPattern) {
        return on("sync", pathPattern, Kind.SYNC, Kind.DATASYNC);
    }

    /** The making of a matching file or directory. */
    public static When create(String pathPattern) {
        return on("create", pathPattern, Kind.CREATE, Kind.MKDIR);
    }

    /** A rename from or to a matching path. */
    public static When rename(String pathPattern) {
        return on("rename", pathPattern, Kind.RENAME);
    }

    /** The removal of a matching file or directory. */
    public static When delete(String pathPattern) {
        return on("delete", pathPattern, Kind.DELETE);
    }

    /** Whatever the filter accepts. It runs inside the disk's monitor, so it must neither block nor do I/O. */
    public static When matching(String description, Predicate<Operation> filter) {
        return new When(description, filter, 1, false, false);
    }

    /** The match that has this place, counting from 1, and not the first. */
    public When nth(long place) {
        requireCount(place);
        return new When(description, filter, place, repeating, late);
    }

    /** Every later match too, until the trigger is cancelled. */
    public When onwards() {
        return new When(description, filter, ordinal, true, late);
    }

    /** Lets the operation take effect first, so that a crash or an error hides a success from the caller. */
    public When onceDone() {
        return new When(description, filter, ordinal, repeating, true);
    }

    /** Counts only what follows the firing of another fault, which makes a chain of them. */
    public When after(Trigger earlier) {
        Objects.requireNonNull(earlier, "earlier");
        Predicate<Operation> follows = operation -> earlier.firedAt()
                .filter(hit -> hit.number() < operation.number())
                .isPresent();
        return new When(description + " after [" + earlier + "]", follows.and(filter), ordinal, repeating, late);
    }

    /** Whether the operation counts as a match. */
    public boolean matches(Operation operation) {
        return filter.test(operation);
    }

    /** The place given to {@link #nth}. */
    public long ordinal() {
        return ordinal;
    }

    /** Whether {@link #onwards} was asked for. */
    public boolean isOnwards() {
        return repeating;
    }

    /** Whether {@link #onceDone} was asked for. */
    public boolean isOnceDone() {
        return late;
    }

    @Override
    public String toString() {
        return description
                + (ordinal > 1 ? ", match " + ordinal : "")
                + (repeating ? ", onwards" : "")
                + (late ? ", once done" : "");
    }

    private static When on(String verb, String pathPattern, Kind... kinds) {
        List<Kind> wanted = List.of(kinds);
        Predicate<String> path = compile(pathPattern).asMatchPredicate();
        return matching(
                verb + " of " + pathPattern,
                operation -> wanted.contains(operation.kind())
                        && (path.test(operation.path())
                                || (operation.target() != null && path.test(operation.target()))));
    }

    private static Pattern compile(String pathPattern) {
        if (pathPattern.isEmpty() || (pathPattern.endsWith("/") && pathPattern.length() > 1)) {
            throw new IllegalArgumentException("the path pattern \"" + pathPattern + "\" must end in a name");
        }
        StringBuilder regex = new StringBuilder(pathPattern.startsWith("/") ? "" : ".*/");
        TOKEN.matcher(pathPattern).results().forEach(token -> regex.append(translate(token.group())));
        return Pattern.compile(regex.toString(), Pattern.DOTALL);
    }

    private static String translate(String token) {
        return switch (token) {
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(token);
        };
    }

    private static void requireCount(long count) {
        if (count < 1) {
            throw new IllegalArgumentException("operations are counted from 1, so there is no number " + count);
        }
    }
}
