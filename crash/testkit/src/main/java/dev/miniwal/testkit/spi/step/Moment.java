package dev.miniwal.testkit.spi.step;

import dev.miniwal.simdisk.model.Operation;
import dev.miniwal.simdisk.model.When;
import java.util.List;
import java.util.function.Predicate;

/**
 * A disk operation that is yet to come, such as "the 2nd sync of pg_wal".
 *
 * @param place counts from 1; {@link #EVERY} means all of them
 * @param pattern empty for any path
 */
public record Moment(int place, Call call, String pattern) {
    public static final int EVERY = 0;

    /** The kinds of operation that a fault can be aimed at. */
    public enum Call {
        OPERATION,
        CHANGE,
        READ,
        WRITE,
        SYNC,
        CREATE,
        RENAME,
        DELETE
    }

    /** Reads a moment that stands alone, as on a command line. */
    public static Moment parse(String text) {
        Words words = new Words(text);
        Moment moment = read(words, true);
        if (!words.atEnd()) {
            throw words.expected("nothing more");
        }
        return moment;
    }

    static Moment read(Words words, boolean mayRepeat) {
        int place = EVERY;
        if (!mayRepeat || !words.accept("every")) {
            words.expect("the");
            place = words.accept("next")
                    ? 1
                    : words.take(
                            "\"next\", or a place such as 2nd",
                            word -> word.matches("[1-9]\\d*(st|nd|rd|th)")
                                    ? Integer.valueOf(word.replaceAll("\\D", ""))
                                    : null);
        }
        Call call = words.oneOf(List.of(Call.values()), Words::lowerCase);
        return new Moment(place, call, words.accept("of") ? words.pattern() : "");
    }

    /** Whether an operation is of any kind on a matching path. */
    static Predicate<Operation> onPath(String pattern) {
        When rename = When.rename(pattern);
        return each -> rename.matches(
                new Operation(each.number(), Operation.Kind.RENAME, each.path(), each.target(), 0, 0, null, null));
    }

    public When when() {
        String paths = pattern.isEmpty() ? "**" : pattern;
        When any = switch (call) {
            case OPERATION -> When.matching(toString(), onPath(paths));
            case CHANGE -> When.matching(toString(), onPath(paths).and(When.change()::matches));
            case READ -> When.read(paths);
            case WRITE -> When.write(paths);
            case SYNC -> When.sync(paths);
            case CREATE -> When.create(paths);
            case RENAME -> When.rename(paths);
            case DELETE -> When.delete(paths);
        };
        return place == EVERY ? any.onwards() : any.nth(place);
    }

    @Override
    public String toString() {
        String which = place == EVERY ? "every" : place == 1 ? "the next" : "the " + place + suffix();
        return which + " " + Words.lowerCase(call) + (pattern.isEmpty() ? "" : " of " + pattern);
    }

    private String suffix() {
        return switch (place / 10 % 10 == 1 ? 0 : place % 10) {
            case 1 -> "st";
            case 2 -> "nd";
            case 3 -> "rd";
            default -> "th";
        };
    }
}
