package dev.miniwal.simdisk.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.miniwal.simdisk.internal.store.Rope.Data;
import dev.miniwal.simdisk.internal.store.Rope.Fill;
import dev.miniwal.simdisk.internal.store.Rope.Run;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ContentTest {
    enum Verb {
        WRITE,
        ZERO,
        RESIZE,
        RESERVE
    }

    record Edit(Verb verb, int position, int length) {}

    @Provide
    Arbitrary<List<Edit>> edits() {
        Arbitrary<Integer> sizes = Arbitraries.integers().between(1, 9000);
        return Combinators.combine(Arbitraries.of(Verb.class), sizes, sizes)
                .as(Edit::new)
                .list()
                .ofMaxSize(30);
    }

    @Property(tries = 100, seed = "1")
    void behavesAsAnArrayDoes(@ForAll("edits") List<Edit> edits) {
        Content content = Content.EMPTY;
        byte[] model = {};
        for (Edit edit : edits) {
            byte[] bytes = new byte[edit.length()];
            Arrays.fill(bytes, (byte) (edit.verb() == Verb.ZERO ? 0 : edit.position()));
            switch (edit.verb()) {
                case WRITE, ZERO -> {
                    content = content.overwrite(edit.position(), Content.of(ByteBuffer.wrap(bytes)));
                    model = Arrays.copyOf(model, Math.max(model.length, edit.position() + bytes.length));
                    System.arraycopy(bytes, 0, model, edit.position(), bytes.length);
                }
                case RESIZE -> {
                    content = content.resize(edit.length());
                    model = Arrays.copyOf(model, edit.length());
                }
                case RESERVE -> {
                    content = content.reserve(edit.length());
                    model = Arrays.copyOf(model, Math.max(model.length, edit.length()));
                }
            }
        }
        ByteBuffer found = ByteBuffer.allocate(model.length);
        content.copyTo(found);
        assertThat(found.flip()).isEqualTo(ByteBuffer.wrap(model));
        assertThat(content).isEqualTo(Content.of(found)).hasSameHashCodeAs(Content.of(found));
    }

    @Example
    void runsOfZerosMergeIntoOneNode() {
        Rope rope = Rope.empty();
        for (int page = 0; page < 1000; page++) {
            rope = rope.append(new Run(Fill.WRITTEN, 8192));
        }
        assertThat(rope).isEqualTo(new Run(Fill.WRITTEN, 8_192_000));
    }

    @Example
    void theTreeStaysShallowHoweverItGrows() {
        Rope piece = new Data(ByteBuffer.allocate(1));
        Rope rope = Rope.empty();
        for (int i = 0; i < 3 * 4096; i++) {
            long at = i % 3 * rope.size() / 2;
            rope = rope.slice(0, at).append(piece).append(rope.slice(at, rope.size()));
        }
        assertThat(rope.height()).isLessThanOrEqualTo(20);
    }
}
