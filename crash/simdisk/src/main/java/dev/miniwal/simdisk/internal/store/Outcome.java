package dev.miniwal.simdisk.internal.store;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a power cut has made of something, and the pieces that it lost on the way. Only the first counts for equality. */
record Outcome<T>(T value, Chain<Piece> lost) {
    static <T> Outcome<T> whole(T value) {
        return new Outcome<>(value, Chain.empty());
    }

    <U> Outcome<U> map(Function<T, U> change) {
        return new Outcome<>(change.apply(value), lost);
    }

    Outcome<T> losing(Piece piece) {
        return new Outcome<>(value, lost.plus(piece));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Outcome<?> that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}
