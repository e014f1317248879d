package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.it.SharedClusters;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;

/** A year of real sensor data into and out of all three databases, in streaming mode. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class WeatherITCase {
    private static final Path CSV_FILE =
            Path.of(System.getProperty("sluice.root"), "..", "shared", "data", "weather.csv")
                    .normalize();
    private static final List<String> MEASUREMENTS =
            List.of(
                    "temp",
                    "dewp",
                    "humid",
                    "wind_dir",
                    "wind_speed",
                    "wind_gust",
                    "precip",
                    "pressure",
                    "visib");
    private static final String COLUMNS =
            "ts TIMESTAMP_LTZ(3), dev STRING, " + formatMeasurements("`%s` DOUBLE");

    @ConcurrentTest
    @ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
    void testEveryValueIsReadBackFromEachDatabase(String flinkVersion) throws IOException {
        assumeTrue(Files.exists(CSV_FILE), CSV_FILE + " is absent.");
        LocalFlink flink = SharedClusters.get(flinkVersion);
        List<Dataset> keyed = Dataset.createAll(List.of(Database.IOTDB_TREE, Database.OBHBASE));
        Dataset druid = Dataset.create(Database.DRUID_INLINE);
        List<Dataset> datasets = Stream.concat(keyed.stream(), Stream.of(druid)).toList();
        String query =
                """
                SELECT CAST(REPLACE(REPLACE(time_hour, 'T', ' '), 'Z', '') AS TIMESTAMP_LTZ(3)), origin, %s
                FROM weather WHERE origin <> 'origin'
                """
                        .formatted(formatMeasurements("CAST(`%s` AS DOUBLE)"));

        createJob(flink, datasets)
                .addDefinition(
                        """
                        CREATE TABLE weather (origin STRING, y STRING, m STRING, d STRING, h STRING, %s, time_hour STRING)
                        WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv', 'csv.null-literal' = 'NA')
                        """
                                .formatted(formatMeasurements("`%s` STRING"), CSV_FILE))
                .addInserts(keyed, query)
                // 12 segments load much sooner than 365.
                .addInserts(
                        List.of(druid), "/*+ OPTIONS('segment-granularity' = 'month') */ " + query)
                .run();
        Map<String, List<String>> rowsByDataset =
                createJob(flink, datasets).scanRows(COLUMNS, datasets);

        List<Reading> expected =
                sortReadings(
                        Files.readAllLines(CSV_FILE).stream().skip(1).map(Reading::parseInput));
        assertThat(rowsByDataset).hasSize(3);
        rowsByDataset.forEach((dataset, rows) -> {
            List<Reading> actual = sortReadings(rows.stream().map(Reading::parseOutput));
            assertThat(Stream.of("EWR", "JFK", "LGA").map(origin -> formatSummary(origin, actual)))
                    .as(dataset)
                    .containsExactly(
                            "EWR 8703 8702 1802 10.94 100.04",
                            "JFK 8706 8706 1507 12.02 98.06",
                            "LGA 8706 8706 2028 12.02 98.96");
            assertThat(actual.size()).as("row count of %s", dataset).isEqualTo(expected.size());
            for (int index = 0; index < expected.size(); index++) {
                assertThat(actual.get(index)).as(dataset).isEqualTo(expected.get(index));
            }
        });
    }

    private static SqlJob createJob(LocalFlink flink, List<Dataset> datasets) {
        SqlJob job =
                new SqlJob(flink, ExecutionMode.STREAMING)
                        .setOption("parallelism.default", "2")
                        .enableCheckpointing("30 s");
        datasets.forEach(dataset -> job.addDefinition(dataset.formatDdl(COLUMNS)));
        return job;
    }

    private static String formatMeasurements(String format) {
        return MEASUREMENTS.stream().map(format::formatted).collect(Collectors.joining(", "));
    }

    private static List<Reading> sortReadings(Stream<Reading> readings) {
        return readings.sorted(Comparator.comparing(Reading::origin).thenComparing(Reading::time))
                .toList();
    }

    /** Returns the counts of rows, temperatures and gusts, and the temperature's range. */
    private static String formatSummary(String origin, List<Reading> all) {
        List<Reading> readings =
                all.stream().filter(reading -> reading.origin().equals(origin)).toList();
        DoubleSummaryStatistics temperatures = summarizeMeasurement(readings, "temp");
        return "%s %s %s %s %s %s"
                .formatted(
                        origin,
                        readings.size(),
                        temperatures.getCount(),
                        summarizeMeasurement(readings, "wind_gust").getCount(),
                        temperatures.getMin(),
                        temperatures.getMax());
    }

    private static DoubleSummaryStatistics summarizeMeasurement(
            List<Reading> readings, String name) {
        return readings.stream()
                .map(reading -> reading.values().get(MEASUREMENTS.indexOf(name)))
                .filter(Objects::nonNull)
                .collect(Collectors.summarizingDouble(Double::doubleValue));
    }

    private record Reading(Instant time, String origin, List<Double> values) {

        static Reading parseInput(String line) {
            String[] fields = line.split(",");
            return new Reading(Instant.parse(fields[14]), fields[0], parseValues(fields, 5, "NA"));
        }

        static Reading parseOutput(String line) {
            String[] fields = line.split(",");
            return new Reading(
                    Instant.parse(fields[0].replace(' ', 'T')),
                    fields[1],
                    parseValues(fields, 2, "null"));
        }

        private static List<Double> parseValues(
                String[] fields, int firstIndex, String nullLiteral) {
            return Arrays.stream(fields, firstIndex, firstIndex + MEASUREMENTS.size())
                    .map(field -> field.equals(nullLiteral) ? null : Double.valueOf(field))
                    .toList();
        }
    }
}
