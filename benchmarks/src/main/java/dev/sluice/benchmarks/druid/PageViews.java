package dev.sluice.benchmarks.druid;

import dev.sluice.druid.DruidSink;
import dev.sluice.druid.DruidSinkBuilder;
import java.io.Serializable;

/**
 * Rows of ten columns, which each implementation derives from the row index in the same way.
 *
 * @param stepMillis the interval between consecutive timestamps
 * @param userCount the cardinality of the largest dictionary
 */
record PageViews(long rowCount, long stepMillis, long userCount) implements Serializable {
    static final String COLUMNS =
            "ts BIGINT, id BIGINT, usr STRING, country STRING, page STRING, status BIGINT, volume BIGINT,"
                    + " price DOUBLE, ratio FLOAT, flag STRING";

    private static final long START_MILLIS = 1_700_006_400_000L;
    private static final long USER_ID_MULTIPLIER = 7_919;

    static PageViews of(long rowCount) {
        return new PageViews(rowCount, 1, 100_000);
    }

    /** Returns a query over the view {@code numbers}, which has a column {@code i}. */
    String formatSelect() {
        return """
        SELECT %d + i * %d, i, 'user-' || CAST(MOD(i * %d, CAST(%d AS BIGINT)) AS STRING), 'c' || CAST(MOD(i, 50) AS STRING),
          '/page/' || CAST(MOD(i * 31, 5000) AS STRING), 200 + MOD(i, 5), MOD(i * 131, 100000),
          MOD(i, 10000) / 1e2, CAST(MOD(i, 1000) / 1e3 AS FLOAT), IF(MOD(i, 2) = 0, CAST('true' AS STRING), 'false')
        FROM numbers\
        """
                .formatted(START_MILLIS, stepMillis, USER_ID_MULTIPLIER, userCount);
    }

    DruidSinkBuilder<Long> createSinkBuilder() {
        return DruidSink.<Long>builder()
                .column("ts", long.class, this::getTime)
                .column("id", long.class, i -> i)
                .column("usr", String.class, this::getUser)
                .column("country", String.class, i -> "c" + i % 50)
                .column("page", String.class, i -> "/page/" + i * 31 % 5_000)
                .column("status", long.class, i -> 200 + i % 5)
                .column("volume", long.class, i -> i * 131 % 100_000)
                .column("price", double.class, i -> i % 10_000 / 1e2)
                .column("ratio", float.class, i -> (float) (i % 1_000 / 1e3))
                .column("flag", String.class, i -> String.valueOf(i % 2 == 0));
    }

    String formatCsvLine(long i) {
        return getTime(i)
                + ","
                + i
                + ","
                + getUser(i)
                + ",c"
                + i % 50
                + ",/page/"
                + i * 31 % 5_000
                + ","
                + (200 + i % 5)
                + ","
                + i * 131 % 100_000
                + ","
                + i % 10_000 / 1e2
                + ","
                + (float) (i % 1_000 / 1e3)
                + ","
                + (i % 2 == 0)
                + "\n";
    }

    private long getTime(long i) {
        return START_MILLIS + i * stepMillis;
    }

    private String getUser(long i) {
        return "user-" + i * USER_ID_MULTIPLIER % userCount;
    }
}
