package dev.miniwal.simdisk.internal.store;

/** A file as the device holds it. Sectors and size get there separately, so either may be ahead of the other. */
record Image(Content sectors, long size) {
    static Image of(Content content) {
        return new Image(content, content.size());
    }

    Image write(long position, Content bytes) {
        return new Image(sectors.overwrite(position, bytes), size);
    }

    Content content() {
        return sectors.resize(size);
    }
}
