package dev.miniwal.database.internal.field;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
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

    @Test
    void aVaryingNumberIsChroniclesStopBitNumber() {
        for (int bit = 0; bit < Long.SIZE; bit++) {
            for (long number : List.of(1L << bit, (1L << bit) - 1, -(1L << bit), ~(1L << bit))) {
                FieldWriter ours = new FieldWriter();
                ours.putVarying(number);
                Bytes<?> theirs = Bytes.allocateElasticOnHeap().writeStopBit(number);

                assertThat(ours.toArray()).as("%d", number).isEqualTo(theirs.toByteArray());
            }
        }
    }
}
