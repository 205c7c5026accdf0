package dev.miniwal.storage.internal.row;

import dev.miniwal.storage.internal.page.Page;
import java.util.Locale;

/**
 * What a leaf says of one row version, for people to look at.
 *
 * @param claim what {@code xmax} did to it, or empty if there is none
 * @param value empty if it is in overflow pages
 */
@SuppressWarnings("ArrayRecordComponent")
public record VersionHeader(byte[] key, long xmin, long xmax, String claim, byte[] value) {
    public static VersionHeader at(Page leaf, int slot) {
        Version version = new Version(0, leaf, slot);
        return new VersionHeader(
                version.position().key(),
                version.xmin(),
                version.xmax(),
                version.xmax() == 0 ? "" : version.claim().name().toLowerCase(Locale.ROOT),
                version.isLong() ? new byte[0] : version.shortValue());
    }
}
