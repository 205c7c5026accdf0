package dev.miniwal.wal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;

/** A file operation failed. */
public final class DiskException extends WalException {
    private static final long serialVersionUID = 1L;

    /** Words the failure as {@code could not ACTION "PATH": REASON}. */
    public DiskException(String action, Path path, IOException cause) {
        super("could not " + action + " \"" + path + "\": " + reason(cause), cause);
    }

    private static String reason(IOException failure) {
        // These carry the path as their message, and the reason only in their type.
        if (failure instanceof NoSuchFileException) {
            return "No such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return "Permission denied";
        } else if (failure instanceof FileAlreadyExistsException) {
            return "File exists";
        } else if (failure instanceof NotDirectoryException) {
            return "Not a directory";
        }
        String reason = failure instanceof FileSystemException named ? named.getReason() : failure.getMessage();
        return reason != null ? reason : failure.getClass().getSimpleName();
    }
}
