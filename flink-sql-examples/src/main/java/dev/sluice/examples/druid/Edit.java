package dev.sluice.examples.druid;

import java.time.Instant;

/** An application type. The connector reads its values through getters. */
public final class Edit {
    public Instant time = Instant.EPOCH;
    public String page = "";
    public long added;

    public Edit() {}

    public Edit(Instant time, String page, long added) {
        this.time = time;
        this.page = page;
        this.added = added;
    }
}
