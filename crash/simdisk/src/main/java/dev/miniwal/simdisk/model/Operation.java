package dev.miniwal.simdisk.model;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One call that reached the disk, or a crash between two of them.
 *
 * @param number its place among the disk's operations, from 1; a crash repeats the number of the one before it
 * @param kind what was asked for
 * @param path the absolute path, which for an open file follows its renames; empty for a crash
 * @param target the new path of a rename
 * @param offset where a read or write begins
 * @param length the bytes to read or write, or the size to truncate to or reserve; a trace shows a short write's
 *     true length
 * @param error in a trace, why the call failed
 * @param caller the source line that made the call, if callers are being recorded
 */
public record Operation(
        long number,
        Kind kind,
        String path,
        @Nullable String target,
        long offset,
        long length,
        @Nullable String error,
        @Nullable StackTraceElement caller) {

    /** The kinds of operation. An open that makes or empties its file is a {@code CREATE} or a {@code TRUNCATE}. */
    public enum Kind {
        OPEN,
        STAT,
        LIST,
        LOCK,
        READ,
        CREATE,
        MKDIR,
        WRITE,
        TRUNCATE,
        RESERVE,
        SET_TIMES,
        /** {@code force(true)}, which is {@code fsync}. */
        SYNC,
        /** {@code force(false)}, which is {@code fdatasync}. */
        DATASYNC,
        RENAME,
        DELETE,
        KILL,
        POWER_CUT;

        /** Whether this kind can alter what a power cut leaves. */
        public boolean isChange() {
            return switch (this) {
                case CREATE, MKDIR, WRITE, TRUNCATE, RESERVE, SYNC, DATASYNC, RENAME, DELETE -> true;
                case OPEN, STAT, LIST, LOCK, READ, SET_TIMES, KILL, POWER_CUT -> false;
            };
        }
    }

    /** The call alone, such as {@code write /log 512 bytes at 0}: a line for a transcript. */
    public String describe() {
        String verb = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        String call = switch (kind) {
            case READ, WRITE -> verb + " " + path + " " + length + " bytes at " + offset;
            case TRUNCATE, RESERVE -> verb + " " + path + " to " + length + " bytes";
            case RENAME -> verb + " " + path + " to " + target;
            case KILL, POWER_CUT -> verb;
            default -> verb + " " + path;
        };
        return error == null ? call : call + " failed: " + error;
    }

    /** The call with its number and, where known, its source line. */
    @Override
    public String toString() {
        String place = caller == null ? "" : " (" + caller.getFileName() + ":" + caller.getLineNumber() + ")";
        return (path.isEmpty() ? "-- " : "#" + number + " ") + describe() + place;
    }
}
