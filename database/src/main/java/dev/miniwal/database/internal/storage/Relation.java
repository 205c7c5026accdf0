package dev.miniwal.database.internal.storage;

import dev.miniwal.database.internal.storage.row.Pruner;
import dev.miniwal.database.internal.storage.tree.Sequences;
import dev.miniwal.database.internal.storage.tree.Tree;

/** One file of a table, as all sessions share it. TRUNCATE gives the table another. */
record Relation(Tree tree, Sequences sequences, Pruner pruner) {
    Relation(Tree tree, Sequences sequences) {
        this(tree, sequences, new Pruner(tree));
    }

    int id() {
        return tree.file().relation();
    }
}
