package dev.miniwal.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Tells why a write failed, which a {@code PrintWriter} would keep to itself. */
final class StandardOutput extends FileOutputStream {
    private boolean failed;

    StandardOutput() {
        super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            super.write(bytes, offset, length);
        } catch (IOException e) {
            // A reader that has seen enough, such as head, is no news to the user.
            if (!failed && !"Broken pipe".equals(e.getMessage())) {
                System.err.println("miniwal: cannot write to standard output: " + e.getMessage());
            }
            failed = true;
            throw e;
        }
    }
}
