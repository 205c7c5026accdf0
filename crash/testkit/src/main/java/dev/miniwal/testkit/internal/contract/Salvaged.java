package dev.miniwal.testkit.internal.contract;

import dev.miniwal.testkit.internal.contract.Commit.Standing;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Judges the tables that can be read after a salvage. The receipts may not be among them, so it cannot know which of
 * the uncertain commits survived. It asks of each row that some choice of those would have left it so.
 */
final class Salvaged {
    private final List<Commit> certain;
    private final List<Commit> uncertain;

    Salvaged(List<Commit> commits) {
        this.certain = commits.stream()
                .filter(commit -> commit.standing == Standing.ACKNOWLEDGED || commit.standing == Standing.RECOVERED)
                .toList();
        this.uncertain = commits.stream()
                .filter(commit -> !certain.contains(commit))
                .filter(commit -> commit.standing != Standing.ROLLED_BACK && commit.standing != Standing.DROPPED)
                .toList();
    }

    Optional<Violation> check(Contents found, Set<String> unreadable) {
        Contents least = with(List.of());
        Contents most = with(uncertain);
        if (!unreadable.contains("receipts")
                && !(found.receipts().containsAll(least.receipts())
                        && most.receipts().containsAll(found.receipts()))) {
            return wrong("the receipts are " + found.receipts() + ", where " + least.receipts() + " are due");
        }
        List<Contents> choices = Stream.concat(
                        Stream.of(least), uncertain.stream().map(commit -> with(List.of(commit))))
                .toList();
        return Stream.concat(least.rows().keySet().stream(), found.rows().keySet().stream())
                .filter(key -> !unreadable.contains(key.table()))
                .filter(key -> key.equals(Contents.COUNTER)
                        ? count(found) < count(least) || count(found) > count(most)
                        : choices.stream()
                                .noneMatch(choice -> Objects.equals(
                                        choice.rows().get(key), found.rows().get(key))))
                .min(Contents.Key.ORDER)
                .flatMap(key -> wrong(key + (found.rows().containsKey(key) ? " is wrong" : " is missing")));
    }

    private Contents with(List<Commit> more) {
        Contents contents = Contents.empty();
        Stream.concat(certain.stream(), more.stream())
                .sorted(Comparator.comparingInt(Commit::number))
                .forEach(contents::apply);
        return contents;
    }

    private static int count(Contents contents) {
        return contents.rows()
                .getOrDefault(Contents.COUNTER, new Contents.Cell(0, ""))
                .commit();
    }

    private static Optional<Violation> wrong(String fault) {
        return Optional.of(new Violation(
                Violation.Kind.WRONG_ROWS, null, "after the salvage, " + fault + ", and no error says so"));
    }
}
