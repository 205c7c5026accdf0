package dev.miniwal.server.internal.wire;

import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;

/** Which values of a list travel in binary. A client gives no code for all text, one for all values, or one each. */
public final class Formats {
    public static final Formats TEXT = new Formats(new boolean[0]);

    private final boolean[] binary;

    private Formats(boolean[] binary) {
        this.binary = binary;
    }

    public static Formats read(Body body) throws FatalException {
        boolean[] binary = new boolean[body.count(Short.BYTES)];
        for (int i = 0; i < binary.length; i++) {
            int code = body.uint16();
            if (code > 1) {
                throw PROTOCOL_VIOLATION.fatal("unknown format code " + code);
            }
            binary[i] = code == 1;
        }
        return new Formats(binary);
    }

    public void checkFits(int count, String things) {
        if (binary.length > 1 && binary.length != count) {
            throw PROTOCOL_VIOLATION.error("Bind gives " + binary.length + " formats for " + count + " " + things);
        }
    }

    public boolean isBinary(int index) {
        return binary.length > 0 && binary[binary.length == 1 ? 0 : index];
    }
}
