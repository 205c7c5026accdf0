package dev.miniwal.simdisk.model;

import java.util.Objects;

/** Something that goes wrong at a chosen operation. Immutable. */
public sealed interface Fault {
    /**
     * The operation throws an {@code IOException} and has no effect, unless it is the sync of a file. Then the unsynced
     * data still reads back and a retry succeeds, but a power cut takes every sector that was not written again. A
     * directory's changes just stay pending. Only the one caller sees the error.
     */
    static Fault ioError() {
        return new IoError();
    }

    /**
     * A sync fails as by {@link #ioError()}, but a directory's pending changes are not kept for the next one. They stay
     * visible, a retry succeeds, and a power cut takes each whose name was not changed again. Only syncs count as matches.
     */
    static Fault lostNames() {
        return new LostNames();
    }

    /** A write takes no more than so many bytes, and says so in its result. Only longer writes count as matches. */
    static Fault shortWrite(int bytes) {
        return new ShortWrite(bytes);
    }

    /** One bit, picked by seed, is wrong in what a write stores or a read returns. Nothing else counts as a match. */
    static Fault flippedBit() {
        return new FlippedBit();
    }

    /** The program dies, unsynced data stays unsynced, and the disk is down until it is restarted. */
    static Fault kill() {
        return new Kill();
    }

    /** The power fails, the seed picks what survives, and the disk is down until it is restarted. */
    static Fault powerCut() {
        return powerCut(Survival.SEEDED);
    }

    /** As {@link #powerCut()}, with a say in what survives. */
    static Fault powerCut(Survival survival) {
        return new PowerCut(survival);
    }

    /** See {@link #ioError()}. */
    record IoError() implements Fault {}

    /** See {@link #lostNames()}. */
    record LostNames() implements Fault {}

    /** See {@link #shortWrite(int)}. */
    record ShortWrite(int bytes) implements Fault {
        public ShortWrite {
            if (bytes < 1) {
                throw new IllegalArgumentException("a short write takes at least 1 byte, not " + bytes);
            }
        }
    }

    /** See {@link #flippedBit()}. */
    record FlippedBit() implements Fault {}

    /** See {@link #kill()}. */
    record Kill() implements Fault {}

    /** See {@link #powerCut(Survival)}. */
    record PowerCut(Survival survival) implements Fault {
        public PowerCut {
            Objects.requireNonNull(survival, "survival");
        }
    }
}
