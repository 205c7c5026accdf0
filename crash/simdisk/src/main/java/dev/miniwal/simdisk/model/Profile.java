package dev.miniwal.simdisk.model;

/** The rules that say what a power cut may leave. Code that is safe under {@link #STRICT} is safe under all. */
public enum Profile {
    /**
     * Nothing is durable until it is synced.
     *
     * <ul>
     *   <li>Each 512-byte sector is left as last synced, or as any later write left it.
     *   <li>A file's size is the synced one or any later one, whatever became of its sectors.
     *   <li>A name is durable once its directory is synced. Syncing the file does nothing for it.
     *   <li>Any subset of directory operations survives, though those on one name keep their order.
     *   <li>A rename is atomic.
     * </ul>
     */
    STRICT,

    /**
     * File data as in {@link #STRICT}, with one journal for all directories.
     *
     * <ul>
     *   <li>Directory operations survive in order: a cut keeps a prefix of them.
     *   <li>A sync of any directory commits the journal.
     *   <li>A file's sync commits it only as far as that file's last change of size, or write to a hole or to reserved
     *       space. A full sync goes on to the last change of that file's name.
     * </ul>
     */
    EXT4,

    /**
     * Copy on write.
     *
     * <ul>
     *   <li>No write is torn: a cut keeps a prefix of each file's changes.
     *   <li>Directory operations survive in order, and a sync of any directory commits them all. btrfs commits
     *       less than that, so this profile misses states that it can leave.
     *   <li>Every overwrite needs free space, so zero-filling reserves none. A sync frees the old copy.
     * </ul>
     */
    COW
}
