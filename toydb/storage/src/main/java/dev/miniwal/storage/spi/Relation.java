package dev.miniwal.storage.spi;

import dev.miniwal.storage.internal.row.Pruner;
import dev.miniwal.storage.internal.tree.Sequences;
import dev.miniwal.storage.internal.tree.Tree;

/** One file of a table, as all sessions share it. TRUNCATE gives the table another. */
record Relation(Tree tree, Sequences sequences, Pruner pruner) {
    Relation(Tree tree, Sequences sequences) {
        this(tree, sequences, new Pruner(tree));
    }

    int id() {
        return tree.file().relation();
    }
}
