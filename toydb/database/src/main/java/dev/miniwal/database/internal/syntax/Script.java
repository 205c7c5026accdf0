package dev.miniwal.database.internal.syntax;

import dev.miniwal.database.internal.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/** Finds where statements begin and end, for a shell or a file reader. It accepts any text and checks no grammar. */
public final class Script {
    private Script() {}

    /**
     * One statement of a script.
     *
     * @param sql its text, without the semicolon and the space and comments around it
     * @param offset the index of its first character in the script
     */
    public record Piece(String sql, int offset) {}

    /** Cuts at each semicolon outside quotes and comments, and leaves out empty statements. */
    public static List<Piece> split(String script) {
        List<Piece> pieces = new ArrayList<>();
        int start = -1;
        int end = -1;
        for (Token token : Lexer.tokens(script)) {
            if (!token.is(";") && token.kind() != Kind.END) {
                start = start < 0 ? token.start() : start;
                end = token.end();
            } else if (start >= 0) {
                pieces.add(new Piece(script.substring(start, end), start));
                start = -1;
            }
        }
        return pieces;
    }

    /** Tells whether nothing is left open: the text ends in a semicolon, or holds only space and comments. */
    public static boolean isComplete(String script) {
        List<Token> tokens = Lexer.tokens(script);
        return tokens.size() == 1 || tokens.get(tokens.size() - 2).is(";");
    }
}
