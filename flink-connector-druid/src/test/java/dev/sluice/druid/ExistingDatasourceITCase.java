package dev.sluice.druid;

import static dev.sluice.druid.TestDruid.API;
import static dev.sluice.druid.TestDruid.createOptions;
import static dev.sluice.druid.TestDruid.formatWithClause;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.sink.IngestionMode;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Writes to datasources whose segment intervals and column types were chosen by other writers. */
@Execution(ExecutionMode.CONCURRENT)
class ExistingDatasourceITCase {
    private final String datasource = TestDruid.createUniqueName();
    private final SqlRunner sql =
            new SqlRunner("execution.runtime-mode", "batch", "parallelism.default", "1");

    @Test
    void testOverwriteWithoutGranularityKeepsOtherHourSegments() throws Exception {
        ingestTimes("hour", "06T01:00", "06T09:00", "06T15:00");
        createTable(IngestionMode.STAGED, "v STRING");

        sql.run("INSERT OVERWRITE t VALUES ('2024-03-06 01:30', 'new')");
        assertThat(scanTimes()).containsExactly("06T01:30", "06T09:00", "06T15:00");

        sql.run(
                "INSERT OVERWRITE t /*+ OPTIONS('segment-granularity'='day') */ VALUES ('2024-03-06 02:00', 'new')");
        assertThat(scanTimes()).containsExactly("06T02:00");
    }

    @ParameterizedTest
    @CsvSource({
        "day, /*+ OPTIONS('segment-granularity'='hour') */, 2024-03-06T00:00:00.000Z/2024-03-07",
        "month, , 2024-03-01T00:00:00.000Z/2024-04-01"
    })
    void testOverwriteOfPartOfASegmentIsRejected(String granularity, String hint, String interval)
            throws Exception {
        ingestTimes(granularity, "06T01:00", "06T09:00");
        createTable(IngestionMode.STAGED, "v STRING");

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.run(
                                        "INSERT OVERWRITE t %s VALUES ('2024-03-06 01:30', 'new')",
                                        hint == null ? "" : hint)))
                .contains(interval, "'segment-granularity' = '" + granularity + "'");

        sql.run("INSERT INTO t VALUES ('2024-03-06 12:00', 'new')");
        assertThat(scanTimes()).containsExactly("06T01:00", "06T09:00", "06T12:00");
    }

    @Test
    @Timeout(150)
    void testAppendToPartlyReplacedSegmentNamesTheLayout() throws Exception {
        ingestTimes("month", "06T01:00", "20T01:00");
        ingestTimes("day", "06T02:00");

        for (IngestionMode ingestionMode : List.of(IngestionMode.INLINE, IngestionMode.SEGMENTS)) {
            createTable(ingestionMode, "v STRING");
            assertThat(
                            SqlRunner.getRootCauseMessage(() ->
                                    sql.run("INSERT INTO t VALUES ('2024-03-20 12:00', 'new')")))
                    .contains(
                            "2024-03-01T00:00:00.000Z/2024-04-01",
                            "2024-03-06T00:00:00.000Z/2024-03-07",
                            "Compact")
                    .doesNotContain("useConcurrentLocks");
        }
    }

    @Test
    void testCatalogInsertDoesNotChangeMultiValueAndSketchColumns() throws Exception {
        ingestRows(
                "day",
                "[\"tags\"]",
                "[{\"type\":\"hyperUnique\",\"name\":\"users\",\"fieldName\":\"user\"}]",
                "{\"ts\":\"2024-03-06\",\"tags\":[\"a\",\"b\"],\"user\":\"u\"}");
        sql.run("CREATE CATALOG c WITH ('type'='druid', 'url'='%s')", TestDruid.URL);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                sql.run(
                                        "INSERT INTO c.druid.%1$s SELECT * FROM c.druid.%1$s",
                                        datasource)))
                .contains(
                        "'tags' is multi-value STRING",
                        "ARRAY<STRING>",
                        "'users' is COMPLEX<hyperUnique>",
                        "'sink.allow-type-change'");
        assertThat(API.getTasks(datasource)).hasSize(1);

        createTable(IngestionMode.INLINE, "tags STRING");
        sql.run("INSERT INTO t VALUES ('2024-03-06 12:00', 'c')");
        assertThat(API.countRows(datasource)).isEqualTo(2);
    }

    @Test
    void testTypeChangeIsRejectedInEveryModeUnlessAllowed() throws Exception {
        ingestRows(
                "day",
                "[{\"type\":\"long\",\"name\":\"v\"}]",
                "[]",
                "{\"ts\":\"2024-03-06\",\"v\":1}");
        // The most recent segments lack the column.
        ingestRows("day", "[\"other\"]", "[]", "{\"ts\":\"2024-06-06\",\"other\":\"x\"}");
        String insert = "INSERT INTO t /*+ OPTIONS(%s) */ VALUES ('2024-03-06 12:00', '%s')";

        try (DruidProxy withoutBroker =
                new DruidProxy().addRule("/druid/v2", _ -> new DruidProxy.Reply(404, ""))) {
            for (IngestionMode ingestionMode : IngestionMode.values()) {
                createTable(ingestionMode, "v STRING");
                String option =
                        switch (ingestionMode) {
                            case INLINE -> "'sink.delivery-guarantee'='at-least-once'";
                            case STAGED -> "'datasource'='{v}'";
                            case SEGMENTS -> "'url'='" + withoutBroker.getAddress() + "'";
                        };
                assertThat(SqlRunner.getRootCauseMessage(() -> sql.run(insert, option, datasource)))
                        .contains(datasource, "'v' is LONG", "STRING", "'sink.allow-type-change'");
            }
        }
        assertThat(API.getTasks(datasource)).hasSize(2);

        sql.run(insert, "'sink.allow-type-change'='true'", "text");
        assertThat(API.countRows(datasource)).isEqualTo(3);
    }

    /** Druid infers the type of a nested column from its values in each segment. */
    @Test
    void testTableAppendsToItsOwnSegmentsOfEveryType() throws Exception {
        createTable(
                IngestionMode.INLINE,
                "f FLOAT, p DECIMAL(5, 2), a ARRAY<FLOAT>, e ARRAY<INT>, m MAP<STRING, INT>, n MAP<STRING, INT>, r ARRAY<ROW<x INT>>, aa ARRAY<ARRAY<INT>>, i INT, d DOUBLE",
                "rollup.metrics",
                "c=count, i=sum(i), d=max(d)");
        String insert =
                "INSERT INTO t (ts, f, p, a, m, r, aa, i, d) SELECT '2024-03-06 12:00', 1, 1, ARRAY[CAST(1 AS FLOAT)], MAP['k', 1], ARRAY[ROW(1)], ARRAY[ARRAY[1]], 1, 1";

        sql.run(insert).run(insert);

        assertThat(API.countRows(datasource)).isEqualTo(2);
    }

    private void createTable(IngestionMode ingestionMode, String columns, String... options)
            throws Exception {
        sql.run("DROP TABLE IF EXISTS t")
                .run(
                        "CREATE TABLE t (ts STRING, %s) %s",
                        columns,
                        formatWithClause(createOptions(ingestionMode, datasource, options)));
    }

    /** Each time is a day of March 2024 and a time of day, such as {@code 06T01:00}. */
    private void ingestTimes(String granularity, String... times) {
        ingestRows(
                granularity,
                "[\"v\"]",
                "[]",
                Arrays.stream(times)
                        .map("{\"ts\":\"2024-03-%s\",\"v\":\"old\"}"::formatted)
                        .collect(Collectors.joining("\n")));
    }

    private List<String> scanTimes() {
        return TestDruid.scanRows(datasource, "__time").stream()
                .map(row -> Instant.ofEpochMilli(row.get(0).asLong()).toString().substring(8, 16))
                .sorted()
                .toList();
    }

    /** Replaces the intervals of {@code rows} with a native task, and waits for the segments. */
    private void ingestRows(String granularity, String dimensions, String metrics, String rows) {
        API.awaitTaskSuccess(
                API.submitTask(
                        """
                        {"type": "index_parallel", "spec": {
                          "dataSchema": {"dataSource": "%s", "timestampSpec": {"column": "ts"},
                            "dimensionsSpec": {"dimensions": %s}, "metricsSpec": %s,
                            "granularitySpec": {"segmentGranularity": "%s", "queryGranularity": "none", "rollup": false}},
                          "ioConfig": {"type": "index_parallel", "inputFormat": {"type": "json"}, "inputSource": %s}}}
                        """
                                .formatted(
                                        datasource,
                                        dimensions,
                                        metrics,
                                        granularity,
                                        JsonMappers.createTyped("inline").put("data", rows))));
        TestDruid.awaitLoaded(datasource);
    }
}
