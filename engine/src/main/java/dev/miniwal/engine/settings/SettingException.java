package dev.miniwal.engine.settings;

import org.jspecify.annotations.Nullable;

/** A setting was refused, and nothing has changed. The message is the {@link #problem} and then the {@link #hint}. */
public final class SettingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Why a setting was refused. */
    public enum Kind {
        UNKNOWN_NAME("42704"),
        BAD_VALUE("22023"),
        CANNOT_CHANGE_NOW("55P02"),
        /** A settings file is not there, may not be read, or cannot be parsed. */
        SYNTAX("F0000"),
        /** The disk failed while one was being read. */
        IO_ERROR("58030");

        private final String sqlState;

        Kind(String sqlState) {
            this.sqlState = sqlState;
        }

        /** The five-character code that PostgreSQL gives to the same mistake. */
        public String sqlState() {
            return sqlState;
        }
    }

    private final Kind kind;
    private final String problem;
    private final @Nullable String hint;

    public SettingException(Kind kind, String problem, @Nullable String hint) {
        super(hint == null ? problem : problem + ". " + hint);
        this.kind = kind;
        this.problem = problem;
        this.hint = hint;
    }

    public Kind kind() {
        return kind;
    }

    /** What is wrong and where, without advice. */
    public String problem() {
        return problem;
    }

    /** What to write instead, in whole sentences. */
    public @Nullable String hint() {
        return hint;
    }

    /** The same refusal with its place, such as a file and line, put in front. */
    public SettingException at(String place) {
        return new SettingException(kind, place + ": " + problem, hint);
    }
}
