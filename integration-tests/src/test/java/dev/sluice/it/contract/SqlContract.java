package dev.sluice.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.it.SharedClusters;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.flink.SqlStatementException;
import dev.sluice.servers.obhbase.FakeTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The SQL behavior of the shaded jars on every supported Flink. A row's {@code RowKind} decides
 * what is written: an insert skips its NULLs, an update clears them, and a delete removes the row.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class SqlContract {
    private static final String INITIAL_VALUES =
            "VALUES (1000, 'pump', 1, 2), (2000, 'pump', 3, 4), (1000, 'gate', 5, 6)";
    private static final String NULL = "CAST(NULL AS BIGINT)";
    private static final String CHANGELOG_COLUMNS =
            Dataset.COLUMNS + ", PRIMARY KEY (dev, ts) NOT ENFORCED";
    private static final String CHANGELOG =
            """
            {"op":"u","before":{"ts":1000,"dev":"pump","a":1,"b":2},"after":{"ts":1000,"dev":"pump","a":null,"b":7}}
            {"op":"d","before":{"ts":2000,"dev":"pump","a":3,"b":4},"after":null}
            {"op":"c","before":null,"after":{"ts":1000,"dev":"gate","a":null,"b":8}}
            {"op":"c","before":null,"after":{"ts":3000,"dev":"pump","a":9,"b":9}}
            {"op":"d","before":{"ts":3000,"dev":"pump","a":9,"b":9},"after":null}
            {"op":"c","before":null,"after":{"ts":4000,"dev":"pump","a":9,"b":9}}
            {"op":"u","before":{"ts":4000,"dev":"pump","a":9,"b":9},"after":{"ts":4000,"dev":"pump","a":10,"b":null}}
            """;
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final LocalFlink flink;

    SqlContract(String flinkVersion) {
        this.flink = SharedClusters.get(flinkVersion);
    }

    @ConcurrentTest
    @EnumSource
    void testInsertSkipsNullsAndScanReturnsStoredRows(ExecutionMode mode) {
        List<Dataset> datasets = createWithInitialRows(Database.ALL);

        createJob(mode)
                .addTables(datasets)
                .addInserts(
                        datasets,
                        "VALUES (1000, 'pump', %1$s, 7), (3000, 'pump', 8, %1$s)".formatted(NULL))
                .run();

        Function<Database, List<String>> expected =
                database ->
                        database.isKeyed()
                                ? List.of(
                                        "1000,pump,1,7",
                                        "2000,pump,3,4",
                                        "1000,gate,5,6",
                                        "3000,pump,8,null")
                                : List.of("1000,pump,null,7", "3000,pump,8,null");
        assertStoredRows(datasets, expected, mode, datasets);
    }

    @ConcurrentTest
    @EnumSource
    void testColumnListLeavesOtherColumnsUnchanged(ExecutionMode mode) {
        List<Dataset> datasets =
                createWithInitialRows(
                        List.of(
                                Database.IOTDB_TREE,
                                Database.IOTDB_TABLE,
                                Database.OBHBASE,
                                Database.DRUID_SEGMENTS));

        createJob(mode)
                .addTables(datasets)
                .addInserts(datasets, "(b, dev, ts) VALUES (7, 'pump', 1000), (8, 'pump', 3000)")
                .run();

        assertStoredRows(
                datasets,
                database ->
                        database.isKeyed()
                                ? List.of(
                                        "1000,pump,1,7",
                                        "2000,pump,3,4",
                                        "1000,gate,5,6",
                                        "3000,pump,null,8")
                                : List.of("1000,pump,null,7", "3000,pump,null,8"));
    }

    /** Flink's batch mode accepts no changelog source. */
    @ConcurrentTest
    @EnumSource(mode = EXCLUDE, names = "BATCH")
    void testChangelogUpdatesClearsAndDeletes(ExecutionMode mode) throws IOException {
        List<Dataset> datasets = createWithInitialRows(Database.KEYED);

        createChangelogJob(mode, datasets).addInserts(datasets, "SELECT * FROM changes").run();

        assertStoredRows(
                datasets, _ -> List.of("1000,pump,null,7", "1000,gate,5,8", "4000,pump,10,null"));
    }

    /** IoTDB's table model deletes only whole rows, so it rejects this statement. */
    @ConcurrentTest
    @EnumSource(mode = EXCLUDE, names = "BATCH")
    void testChangelogWithColumnListLeavesOtherColumnsUnchanged(ExecutionMode mode)
            throws IOException {
        List<Dataset> datasets =
                createWithInitialRows(List.of(Database.IOTDB_TREE, Database.OBHBASE));

        createChangelogJob(mode, datasets)
                .addInserts(datasets, "(ts, dev, a) SELECT ts, dev, a FROM changes")
                .run();

        assertStoredRows(
                datasets,
                _ ->
                        List.of(
                                "1000,pump,null,2",
                                "2000,pump,null,4",
                                "1000,gate,5,6",
                                "4000,pump,10,null"));
    }

    @ConcurrentTest
    @EnumSource(mode = EXCLUDE, names = "BATCH")
    void testChangelogIntoDruidIsRejectedAtPlanning(ExecutionMode mode) throws IOException {
        List<Dataset> datasets = Dataset.createAll(List.of(Database.DRUID_INLINE));
        SqlJob job =
                createChangelogJob(mode, datasets).addInserts(datasets, "SELECT * FROM changes");

        assertThatExceptionOfType(SqlStatementException.class)
                .isThrownBy(job::submit)
                .withMessageContaining("Druid can only append");
    }

    @ConcurrentTest
    @EnumSource
    void testLookupByWholeKeyWithConstantsAndFilters(ExecutionMode mode) throws IOException {
        assertLookups(
                mode,
                Database.KEYED,
                Map.of(
                        "r.dev = p.dev AND r.ts = 1000",
                        List.of("1,1000,pump,1,2", "2,1000,pump,1,2", "3,1000,gate,5,6"),
                        "r.dev = p.dev AND r.ts = p.t WHERE p.t = 1000",
                        List.of("1,1000,pump,1,2", "3,1000,gate,5,6"),
                        "r.dev = 'pump' AND r.ts = p.t",
                        List.of(
                                "1,1000,pump,1,2",
                                "2,2000,pump,3,4",
                                "3,1000,pump,1,2",
                                "4,1000,pump,1,2"),
                        "r.dev = p.dev AND r.ts = p.t AND r.a > 1 AND r.ts < 2000",
                        List.of("3,1000,gate,5,6")));
    }

    @ConcurrentTest
    @EnumSource
    void testLookupByConstantDeviceReturnsLatestRow(ExecutionMode mode) throws IOException {
        assertLookups(
                mode,
                Database.IOTDB,
                Map.of(
                        "r.dev = 'pump'",
                        List.of(
                                "1,2000,pump,3,4",
                                "2,2000,pump,3,4",
                                "3,2000,pump,3,4",
                                "4,2000,pump,3,4"),
                        "r.dev = p.dev WHERE p.dev = 'pump'",
                        List.of("1,2000,pump,3,4", "2,2000,pump,3,4")));
    }

    @ConcurrentTest
    @CsvSource({"STREAMING, false", "STREAMING, true", "COMPILED_PLAN, false"})
    void testSavepointInMidJobLosesNoRow(
            ExecutionMode mode, boolean checkpointing, @TempDir Path directory) {
        int rowCount = 3_000;
        // On a loaded machine the input can end before the savepoint; a slower input then follows.
        for (int rowsPerSecond : List.of(500, 100, 20)) {
            Dataset obhbase = Dataset.allocate(Database.OBHBASE);
            FakeTable progress = obhbase.createObkvTable("f");
            List<Dataset> datasets = new ArrayList<>(List.of(obhbase));
            datasets.addAll(
                    Dataset.createAll(
                            Database.ALL.stream()
                                    .filter(database -> database != Database.OBHBASE)
                                    .toList()));
            SqlJob job =
                    createJob(mode)
                            .addNumbersTable(rowCount, rowsPerSecond)
                            .addTables(datasets)
                            .addInserts(datasets, "SELECT id, 'pump', id, -id FROM numbers");
            String jobId = (checkpointing ? job.enableCheckpointing("1 h") : job).submit();

            flink.getRestClient().awaitRunning(jobId);
            Polling.await("the first rows", TIMEOUT).until(() -> progress.getRowCount() > 0);
            boolean inMidJob =
                    tryTakeSavepoint(jobId, directory) && progress.getRowCount() < rowCount;
            flink.getRestClient().awaitSuccess(jobId);

            assertStoredRows(
                    datasets,
                    _ ->
                            IntStream.range(0, rowCount)
                                    .mapToObj(id -> id + ",pump," + id + "," + -id)
                                    .toList());
            if (inMidJob) {
                return;
            }
        }
        throw new AssertionError("No savepoint completed before the end of the input.");
    }

    @ConcurrentTest
    @EnumSource(mode = EXCLUDE, names = "BATCH")
    void testUnalignedCheckpointsKeepEachKeyInOrder(ExecutionMode mode) {
        int rowCount = 2_000;
        int keyCount = 20;
        List<Dataset> keyed = Dataset.createAll(Database.KEYED);
        Dataset druid = Dataset.create(Database.DRUID_SEGMENTS);
        Dataset processingTime = Dataset.create(Database.IOTDB_TREE);

        String jobId =
                createJob(mode)
                        .enableCheckpointing("1 s")
                        .setOption("execution.checkpointing.unaligned.enabled", "true")
                        .setOption("parallelism.default", "2")
                        .addNumbersTable(rowCount, 1_000)
                        .addTables(keyed)
                        .addTables(List.of(druid))
                        .addDefinition(processingTime.formatProcessingTimeDdl())
                        // Each key gets 100 updates, and only the last has the full count.
                        .addInserts(
                                keyed,
                                """
                                SELECT ts, dev, COUNT(*), MAX(id)
                                FROM (SELECT MOD(id, %d) AS ts, 'd' || CAST(MOD(id, 5) AS STRING) AS dev, id FROM numbers)
                                GROUP BY ts, dev
                                """
                                        .formatted(keyCount))
                        .addInserts(List.of(druid), "SELECT id, 'pump', id, id FROM numbers")
                        .addInserts(List.of(processingTime), "SELECT 'pump', id, id FROM numbers")
                        .run();

        JsonNode checkpointConfig =
                flink.getRestClient().get("/jobs/" + jobId + "/checkpoints/config");
        assertThat(checkpointConfig.path("unaligned_checkpoints").asBoolean()).isTrue();
        assertThat(flink.getRestClient().getCompletedCheckpointCount(jobId)).isPositive();
        assertStoredRows(
                keyed,
                _ ->
                        IntStream.range(0, keyCount)
                                .mapToObj(key ->
                                        "%d,d%d,%d,%d"
                                                .formatted(
                                                        key,
                                                        key % 5,
                                                        rowCount / keyCount,
                                                        rowCount - keyCount + key))
                                .toList());
        assertStoredRows(
                List.of(druid),
                _ ->
                        IntStream.range(0, rowCount)
                                .mapToObj(id -> id + ",pump," + id + "," + id)
                                .toList());
        assertThat(
                        processingTime.queryStoredRows().stream()
                                .map(row -> Integer.valueOf(row.split(",")[2]))
                                .sorted())
                .as("ids stored with processing time")
                .isEqualTo(IntStream.range(0, rowCount).boxed().toList());
    }

    @ConcurrentTest
    @EnumSource
    void testScanOfObHBaseTableGroupReturnsAllFamilies(ExecutionMode mode) {
        String columns = "ts BIGINT, dev STRING, a BIGINT, `audit:b` BIGINT";
        Dataset dataset = Dataset.allocate(Database.OBHBASE);
        dataset.createObkvTable("f", "audit").inTableGroup();
        List<Dataset> datasets = List.of(dataset);
        createJob(mode)
                .addDefinition(dataset.formatDdl(columns))
                .addInserts(datasets, INITIAL_VALUES)
                .run();

        assertThat(
                        createJob(mode)
                                .addDefinition(dataset.formatDdl(columns))
                                .scanRows(columns, datasets)
                                .get(dataset.name()))
                .containsExactlyInAnyOrder("1000,pump,1,2", "2000,pump,3,4", "1000,gate,5,6");
    }

    private SqlJob createJob(ExecutionMode mode) {
        return new SqlJob(flink, mode);
    }

    private SqlJob createChangelogJob(ExecutionMode mode, List<Dataset> datasets)
            throws IOException {
        return createJob(mode)
                .addFileTable("changes", CHANGELOG_COLUMNS, "debezium-json", CHANGELOG)
                .addTables(datasets);
    }

    /** Creates a dataset in each database, and writes {@link #INITIAL_VALUES} to the keyed ones. */
    private List<Dataset> createWithInitialRows(List<Database> databases) {
        List<Dataset> datasets = Dataset.createAll(databases);
        List<Dataset> keyed =
                datasets.stream().filter(dataset -> dataset.database().isKeyed()).toList();
        createJob(ExecutionMode.BATCH).addTables(keyed).addInserts(keyed, INITIAL_VALUES).run();
        return datasets;
    }

    /** Returns false if the savepoint failed, which it does once a task is finishing. */
    private boolean tryTakeSavepoint(String jobId, Path directory) {
        try {
            flink.getRestClient().takeSavepoint(jobId, directory);
            return true;
        } catch (IllegalStateException e) {
            System.err.println("Job " + jobId + " took no savepoint: " + e.getMessage());
            return false;
        }
    }

    /**
     * Joins four probe rows with each database, and expects the probe's id and the row that it
     * found.
     */
    private void assertLookups(
            ExecutionMode mode,
            List<Database> databases,
            Map<String, List<String>> expectedByCondition)
            throws IOException {
        List<Dataset> datasets = createWithInitialRows(databases);
        Map<String, String> queries = new LinkedHashMap<>();
        Map<String, List<String>> expected = new HashMap<>();
        for (Dataset dataset : datasets) {
            expectedByCondition.forEach((condition, rows) -> {
                String label = dataset.name() + " ON " + condition.replace("'", "");
                queries.put(
                        label,
                        "SELECT p.id, r.* FROM probes AS p JOIN %s FOR SYSTEM_TIME AS OF p.seen AS r ON %s"
                                .formatted(dataset.name(), condition));
                expected.put(label, rows);
            });
        }

        Map<String, List<String>> actual =
                createJob(mode)
                        .addTables(datasets)
                        .addFileTable(
                                "probes",
                                "id INT, dev STRING, t BIGINT, seen AS PROCTIME()",
                                "csv",
                                "1,pump,1000\n2,pump,2000\n3,gate,1000\n4,absent,1000\n")
                        .collectRows("id INT, " + Dataset.COLUMNS, queries);

        assertRows(actual, expected::get);
    }

    private void assertStoredRows(
            List<Dataset> datasets, Function<Database, List<String>> expected) {
        List<Dataset> obhbase =
                datasets.stream()
                        .filter(dataset -> dataset.database() == Database.OBHBASE)
                        .toList();
        assertStoredRows(datasets, expected, ExecutionMode.BATCH, obhbase);
    }

    /**
     * Checks the rows by each database's own queries, and those of {@code scanned} by a Flink job
     * too.
     */
    private void assertStoredRows(
            List<Dataset> datasets,
            Function<Database, List<String>> expected,
            ExecutionMode scanMode,
            List<Dataset> scanned) {
        Map<String, List<String>> actual = new LinkedHashMap<>();
        Map<String, List<String>> expectedByLabel = new HashMap<>();
        for (Dataset dataset : datasets) {
            List<String> rows = expected.apply(dataset.database());
            expectedByLabel.put(dataset.name(), rows);
            if (!dataset.database().isKeyed()) {
                // The sink waits for Druid to load segments only if Flink marks the input bounded.
                Polling.await(rows.size() + " rows in " + dataset.name(), TIMEOUT)
                        .until(() -> dataset.queryStoredRows().size() >= rows.size());
            }
            if (dataset.database() != Database.OBHBASE) {
                String label = dataset.name() + " by its server";
                actual.put(label, dataset.queryStoredRows());
                expectedByLabel.put(label, rows);
            }
        }
        if (!scanned.isEmpty()) {
            actual.putAll(
                    createJob(scanMode).addTables(scanned).scanRows(Dataset.COLUMNS, scanned));
        }
        assertRows(actual, expectedByLabel::get);
    }

    private static void assertRows(
            Map<String, List<String>> actual, Function<String, List<String>> expected) {
        assertSoftly(softly ->
                actual.forEach((label, rows) ->
                        softly.assertThat(rows.stream().sorted().toList())
                                .as("%d rows of %s", rows.size(), label)
                                .isEqualTo(expected.apply(label).stream().sorted().toList())));
    }
}
