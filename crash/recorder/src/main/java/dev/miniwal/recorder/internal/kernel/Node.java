package dev.miniwal.recorder.internal.kernel;

import dev.miniwal.recorder.internal.format.Event;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An inode under the recorded directory, as the calls so far have left it. Its bytes are not kept. */
final class Node {
    final long inode;
    final Event.Type type;

    /** What a symbolic link says. */
    final String target;

    final Map<String, Node> entries = new HashMap<>();
    long size;

    /** Where it was last given a name. That is kept after a removal, to say what a later write was to. */
    private @Nullable Node parent;

    private String name = "";

    Node(long inode, Event.Type type, String target) {
        this.inode = inode;
        this.type = type;
        this.target = target;
    }

    void enter(String entry, Node child) {
        entries.put(entry, child);
        child.parent = this;
        child.name = entry;
    }

    String path() {
        if (parent == null) {
            return type == Event.Type.DIRECTORY ? "/" : Event.Name.NONE.path();
        }
        return (parent.parent == null ? "" : parent.path()) + "/" + name;
    }
}
