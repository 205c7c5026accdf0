package dev.miniwal.engine.internal.settings;

import java.util.Locale;

/** A name and a value as someone wrote them, before either is checked. */
record Assignment(String name, String text, Provenance origin) {
    Assignment {
        name = name.toLowerCase(Locale.ROOT);
    }
}
