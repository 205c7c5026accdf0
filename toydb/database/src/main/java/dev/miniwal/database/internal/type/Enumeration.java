package dev.miniwal.database.internal.type;

import static dev.miniwal.database.internal.SqlState.INVALID_TEXT_REPRESENTATION;
import static dev.miniwal.database.internal.SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE;
import static dev.miniwal.database.internal.SqlState.quote;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The labels of an enum type, as one session knows them. A value is its label's rank, a {@code Double}, so a label can
 * be added between two others and no stored row changes.
 */
public final class Enumeration {
    public record Label(String text, double rank) {}

    private final int oid;
    private final int arrayOid;
    private String name = "";
    private Map<String, Double> ranks = Map.of();
    private Map<Double, String> texts = Map.of();

    public Enumeration(int oid, int arrayOid) {
        this.oid = oid;
        this.arrayOid = arrayOid;
    }

    public void define(String typeName, List<Label> labels) {
        name = typeName;
        ranks = labels.stream().collect(Collectors.toMap(Label::text, Label::rank));
        texts = labels.stream().collect(Collectors.toMap(Label::rank, Label::text));
    }

    int oid() {
        return oid;
    }

    int arrayOid() {
        return arrayOid;
    }

    String name() {
        return name;
    }

    /** Every value, in order. */
    public List<Double> values() {
        return texts.keySet().stream().sorted().toList();
    }

    Double parse(String text) {
        Double rank = ranks.get(text);
        if (rank == null) {
            throw INVALID_TEXT_REPRESENTATION.error("invalid input value for enum " + name + ": " + quote(text));
        }
        return rank;
    }

    String format(Double rank) {
        String text = texts.get(rank);
        if (text == null) {
            throw OBJECT_NOT_IN_PREREQUISITE_STATE.error("enum " + name + " changed while the statement ran");
        }
        return text;
    }
}
