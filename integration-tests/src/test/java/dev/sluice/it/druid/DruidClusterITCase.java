package dev.sluice.it.druid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.it.SharedClusters;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shaded jar on a cluster of each major Flink version, driven by the SQL client. */
@Tag("long")
class DruidClusterITCase {
    private static final Path WEATHER_FILE =
            Path.of(System.getProperty("sluice.root"), "..", "shared", "data", "weather.csv");

    @ParameterizedTest
    @ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
    void testWritesInEachIngestionModeAndReadsThroughCatalog(String version) {
        String prefix = "numbers" + version.charAt(0);
        try (LocalFlink flink = LocalFlink.start(version)) {
            String output =
                    flink.runSqlScript(
                            """
                            SET 'table.dml-sync' = 'true';
                            SET 'sql-client.execution.result-mode' = 'tableau';
                            SET 'parallelism.default' = '2';
                            SET 'execution.checkpointing.interval' = '1 s';
                            SET 'execution.checkpointing.dir' = '%4$s';
                            CREATE TABLE numbers (i BIGINT) WITH ('connector'='datagen', 'number-of-rows'='3000',
                              'rows-per-second'='1000', 'fields.i.kind'='sequence', 'fields.i.start'='1', 'fields.i.end'='3000');
                            %s
                            SET 'execution.runtime-mode' = 'batch';
                            RESET 'execution.checkpointing.interval';
                            CREATE CATALOG c WITH ('type'='druid', 'url'='%s');
                            INSERT INTO %3$s_segments SELECT 1, i, v FROM c.druid.%3$s_staged WHERE i <= 10;
                            SELECT CONCAT('sum=', CAST(SUM(i) AS STRING)) FROM c.druid.%3$s_segments;
                            """
                                    .formatted(
                                            DruidClusterTestUtils.formatInsertPerIngestionMode(
                                                    prefix,
                                                    "ts BIGINT, i BIGINT, v STRING",
                                                    "SELECT i, i, '温度😀' FROM numbers"),
                                            DruidClusterTestUtils.DRUID.getUrl(),
                                            prefix,
                                            flink.resolvePath("checkpoints").toUri()),
                            DruidClusterTestUtils.JAR);

            assertThat(output).contains("sum=" + (3_000 * 3_001 / 2 + 55));
        }
        for (String ingestionMode : List.of("inline", "staged")) {
            assertThat(
                            DruidClusterTestUtils.DRUID
                                    .createClient()
                                    .querySql(
                                            "SELECT v, COUNT(*), SUM(i) FROM "
                                                    + prefix
                                                    + "_"
                                                    + ingestionMode
                                                    + " GROUP BY v"))
                    .hasToString("[[\"温度😀\",3000,4501500]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
    void testWeatherDataHasExpectedAggregates(String version) {
        assumeTrue(Files.exists(WEATHER_FILE));
        String prefix = "weather" + version.charAt(0);
        LocalFlink flink = SharedClusters.get(version);
        String script =
                """
                SET 'execution.runtime-mode' = 'batch';
                CREATE TABLE csv (origin STRING, y STRING, m STRING, d STRING, h STRING, `temp` STRING, dewp STRING,
                  humid STRING, wind_dir STRING, wind_speed STRING, wind_gust STRING, precip STRING, pressure STRING,
                  visib STRING, time_hour STRING)
                WITH ('connector'='filesystem', 'path'='%s', 'format'='csv', 'csv.null-literal'='NA');
                """
                                .formatted(WEATHER_FILE.normalize())
                        + DruidClusterTestUtils.formatInsertPerIngestionMode(
                                prefix,
                                "ts STRING, origin STRING, `temp` DOUBLE, wind_gust DOUBLE",
                                "SELECT time_hour, origin, CAST(`temp` AS DOUBLE), CAST(wind_gust AS DOUBLE) FROM csv WHERE origin <> 'origin'");
        flink.getRestClient().awaitSuccess(flink.submitSql(script));

        for (String ingestionMode : DruidClusterTestUtils.OPTIONS_BY_INGESTION_MODE.keySet()) {
            String aggregateQuery =
                    "SELECT origin, COUNT(*), COUNT(\"temp\"), COUNT(wind_gust), MIN(\"temp\"), MAX(\"temp\") FROM %s_%s GROUP BY 1";
            assertThat(
                            DruidClusterTestUtils.DRUID
                                    .createClient()
                                    .querySql(aggregateQuery.formatted(prefix, ingestionMode)))
                    .hasToString(
                            "[[\"EWR\",8703,8702,1802,10.94,100.04],[\"JFK\",8706,8706,1507,12.02,98.06],[\"LGA\",8706,8706,2028,12.02,98.96]]");
        }
    }
}
