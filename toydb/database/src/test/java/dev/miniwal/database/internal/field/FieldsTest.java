package dev.miniwal.database.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldsTest {
    @Test
    void aVaryingNumberOfEveryLengthAndSignReadsBack() {
        List<Long> numbers = new ArrayList<>();
        for (int bit = 0; bit < Long.SIZE; bit++) {
            numbers.addAll(List.of(1L << bit, (1L << bit) - 1, -(1L << bit), ~(1L << bit)));
        }
        FieldWriter out = new FieldWriter();
        numbers.forEach(out::putVarying);

        FieldReader in = new FieldReader(out.toArray());
        assertThat(Stream.generate(in::getVarying).limit(numbers.size())).containsExactlyElementsOf(numbers);
    }
}
