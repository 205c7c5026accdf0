package dev.miniwal.storage.spi;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An empty table "t", and three clients. */
abstract class WithTable {
    Site site;
    Client ann;
    Client bob;
    Client cyd;

    @BeforeEach
    void openSite() {
        site = new Site(1).open();
        reconnect();
        ann.create().commit();
    }

    void reconnect() {
        ann = site.connect();
        bob = site.connect();
        cyd = site.connect();
    }

    @AfterEach
    void killSite() {
        site.kill();
    }
}
