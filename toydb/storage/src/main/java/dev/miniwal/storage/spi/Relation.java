package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.row.Pruner;
import dev.miniwal.storage.internal.tree.StoredSequences;
import dev.miniwal.storage.internal.tree.Tree;

/** One file of a table, as all sessions share it. TRUNCATE gives the table another. */
record Relation(Tree tree, StoredSequences sequences, Pruner pruner) {
    Relation(Tree tree, StoredSequences sequences) {
        this(tree, sequences, new Pruner(tree));
    }

    int id() {
        return tree.file().relation();
    }
}
