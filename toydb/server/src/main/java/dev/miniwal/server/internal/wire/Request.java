package dev.miniwal.server.internal.wire;

import static dev.miniwal.server.internal.wire.Condition.PROTOCOL_VIOLATION;

/** The types of message that a client sends after its start-up packet. */
public enum Request {
    BIND('B'),
    CLOSE('C'),
    COPY_DATA('d'),
    COPY_DONE('c'),
    COPY_FAIL('f'),
    DESCRIBE('D'),
    EXECUTE('E'),
    FLUSH('H'),
    FUNCTION_CALL('F'),
    PARSE('P'),
    PASSWORD('p'),
    QUERY('Q'),
    SYNC('S'),
    TERMINATE('X');

    private static final Request[] ALL = values();

    private final char code;

    Request(char code) {
        this.code = code;
    }

    static Request of(byte code) throws FatalException {
        for (Request request : ALL) {
            if (request.code == code) {
                return request;
            }
        }
        throw PROTOCOL_VIOLATION.fatal("unknown message type " + Byte.toUnsignedInt(code));
    }
}
