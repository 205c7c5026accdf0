package dev.miniwal.database.internal.function;

import static dev.miniwal.database.internal.SqlState.INVALID_PARAMETER_VALUE;
import static dev.miniwal.database.internal.function.Routine.Kind.ROWS;
import static dev.miniwal.database.internal.function.Routine.Kind.VOLATILE;

import dev.miniwal.database.internal.SqlState;
import dev.miniwal.database.internal.catalog.Catalog;
import dev.miniwal.database.internal.catalog.Definition;
import dev.miniwal.database.internal.catalog.View;
import dev.miniwal.database.internal.type.Base;
import dev.miniwal.storage.spi.PageView;
import dev.miniwal.storage.spi.StoredTable;
import dev.miniwal.storage.spi.lock.LockMode;
import java.util.function.Function;

/** Functions in the manner of PostgreSQL's {@code pageinspect}, for miniwal's own pages. */
public final class PageInspection {
    private PageInspection() {}

    /** The function puts a key into words. */
    public static void define(Library functions, Function<byte[], String> keyWords) {
        functions.define("get_raw_page(relname text, blkno int8) bytea", VOLATILE, PageInspection::rawPage);
        functions.define(
                "page_header(page bytea) (lsn pg_lsn, kind text, lower int4, upper int4, pagesize int4, version int4, link int4)",
                ROWS,
                a -> {
                    PageView page = view(a, keyWords);
                    return Rows.single(
                            page.lsn(),
                            page.kind(),
                            (long) page.lower(),
                            (long) page.upper(),
                            (long) PageView.SIZE,
                            (long) page.format(),
                            (long) page.link());
                });
        functions.define(
                "page_items(page bytea) (key text, xmin int8, xmax int8, claim text, text text)",
                ROWS,
                a -> Rows.of(view(a, keyWords).versions().stream()
                        .map(row -> new Object[] {row.key(), row.xmin(), row.xmax(), row.claim(), row.text()})));
    }

    private static PageView view(Arguments a, Function<byte[], String> keyWords) {
        try {
            return PageView.of(a.bytes(0), keyWords);
        } catch (IllegalArgumentException e) {
            throw INVALID_PARAMETER_VALUE.error("invalid page: " + e.getMessage());
        }
    }

    private static byte[] rawPage(Arguments a) {
        int oid = (int) a.context().objectNamed(Base.REGCLASS, a.text(0)).oid();
        Catalog catalog = a.context().catalog();
        Definition relation = catalog.lock(oid, LockMode.ACCESS_SHARE);
        if (relation == null || relation instanceof View) {
            throw SqlState.WRONG_OBJECT_TYPE.error("cannot get raw page from relation \"" + a.text(0) + "\"");
        }
        StoredTable table = catalog.open(oid);
        if (a.integer(1) < 0 || a.integer(1) >= table.sizeInBytes() / PageView.SIZE) {
            throw INVALID_PARAMETER_VALUE.error(
                    "block number " + a.integer(1) + " is out of range for relation \"" + a.text(0) + "\"");
        }
        return table.page((int) a.integer(1));
    }
}
