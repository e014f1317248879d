package dev.sluice.it.upgrade;

import static dev.sluice.it.upgrade.SqlJobs.CONTINUOUS_COLUMNS;
import static dev.sluice.it.upgrade.SqlJobs.SCAN_COLUMNS;
import static dev.sluice.it.upgrade.SqlJobs.formatDdl;
import static dev.sluice.it.upgrade.TableOptions.CONTINUOUS_INPUT;
import static dev.sluice.it.upgrade.TableOptions.CONTINUOUS_OUTPUT;
import static dev.sluice.it.upgrade.TableOptions.SCAN_INPUT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.it.ConnectorFixture;
import dev.sluice.it.FixtureServers;
import dev.sluice.it.druid.DruidFixture;
import dev.sluice.it.iotdb.IoTDBFixture;
import dev.sluice.it.obhbase.ObHBaseFixture;
import dev.sluice.it.upgrade.TestData.InputRow;
import dev.sluice.servers.Polling;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.druid.DruidTestClient;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.flink.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** Writes the jobs' input to the shared servers, and reads their output. */
final class TestDatabases implements AutoCloseable {
    static final Duration TIMEOUT = Duration.ofMinutes(4);

    /** Druid gives this version to the first segments that a concurrent append creates. */
    private static final String SEGMENT_VERSION = "1970-01-01T00:00:00.000Z";

    private static final AtomicBoolean INPUT_WRITTEN = new AtomicBoolean();

    private final DruidTestClient druid;
    private final DruidProxy druidProxy;
    private final TableOptions options;
    private final SqlSession session;

    /** The cluster runs the batch jobs that write and read IoTDB and ObHBase. */
    TestDatabases(LocalFlink flink) throws Exception {
        String routerAddress = getAddress(new DruidFixture());
        druid = new DruidTestClient(routerAddress, routerAddress);
        druidProxy = new DruidProxy(routerAddress);
        options =
                new TableOptions(
                        getAddress(new IoTDBFixture()),
                        druidProxy.getAddress(),
                        getAddress(new ObHBaseFixture()));
        session =
                flink.openSqlSession(
                        Map.of("execution.runtime-mode", "batch", "table.dml-sync", "true"));
        session.execute(
                formatDdl("iotdb_scan", SCAN_COLUMNS, "iotdb", options.getIoTDBOptions(SCAN_INPUT)),
                formatDdl(
                        "obhbase_scan",
                        SCAN_COLUMNS,
                        "obhbase",
                        options.getObHBaseOptions(SCAN_INPUT, "{device}")),
                formatDdl(
                        "iotdb_continuous",
                        "ts BIGINT, device STRING, v BIGINT",
                        "iotdb",
                        options.getIoTDBOptions(CONTINUOUS_INPUT)),
                formatDdl(
                        "iotdb_output",
                        CONTINUOUS_COLUMNS,
                        "iotdb",
                        options.getIoTDBOptions(CONTINUOUS_OUTPUT)),
                formatDdl(
                        "obhbase_output",
                        "k STRING, v BIGINT",
                        "obhbase",
                        options.getObHBaseOptions(CONTINUOUS_OUTPUT, "{k}")));
    }

    TableOptions getOptions() {
        return options;
    }

    /**
     * Writes the input of the scans, and {@code continuousRows} for the continuous sources. Only
     * the first call in a JVM writes, since the servers are shared.
     */
    void writeInput(List<InputRow> continuousRows) throws Exception {
        if (INPUT_WRITTEN.getAndSet(true)) {
            return;
        }
        FixtureServers.getOrStartServer(new ObHBaseFixture()).prepareDataset(SCAN_INPUT);
        FixtureServers.getOrStartServer(new ObHBaseFixture()).prepareDataset(CONTINUOUS_OUTPUT);
        Path directory = Files.createDirectories(Fixture.WORK_ROOT.resolve("input"));
        Path scanFile = writeCsv(directory.resolve("scan.csv"), TestData.SCAN_ROWS);
        String task = submitDruidTask(scanFile);
        Map<String, Path> filesByTable =
                Map.of(
                        "obhbase_scan",
                        scanFile,
                        "iotdb_scan",
                        writeCsv(
                                directory.resolve("iotdb-scan.csv"), TestData.getIoTDBScanRows("")),
                        "iotdb_continuous",
                        writeCsv(directory.resolve("continuous.csv"), continuousRows));
        StringBuilder inserts = new StringBuilder();
        filesByTable.forEach((table, file) -> {
            Map<String, String> fileOptions = Map.of("path", file.toString(), "format", "csv");
            session.execute(formatDdl(table + "_csv", SCAN_COLUMNS, "filesystem", fileOptions));
            inserts.append("INSERT INTO %1$s SELECT * FROM %1$s_csv;\n".formatted(table));
        });
        session.execute("EXECUTE STATEMENT SET BEGIN\n" + inserts + "END");
        druid.awaitTaskSuccess(task);
        Polling.await("the segments of " + SCAN_INPUT, TIMEOUT)
                .until(() -> druid.countRows(SCAN_INPUT) == TestData.SCAN_ROWS.size());
        assertThat(druid.getSegments(SCAN_INPUT).findValuesAsText("version"))
                .as("segment versions, which the Druid splits in the savepoints store")
                .containsOnly(SEGMENT_VERSION);
    }

    /** The rows that all continuous jobs have written, each as {@code KEY, VALUE}. */
    List<String> readContinuousOutput() {
        return session.queryRows(
                "SELECT device || '.' || CAST(ts AS STRING), v FROM iotdb_output"
                        + " UNION ALL SELECT k, v FROM obhbase_output");
    }

    /** The rows of a datasource as JSON objects, read without the connector. */
    List<JsonNode> readDruidRows(String datasource) {
        return druid.queryNative(datasource, "scan", "'resultFormat':'list'")
                .valueStream()
                .flatMap(batch -> batch.path("events").valueStream())
                .toList();
    }

    @Override
    public void close() {
        try (druidProxy) {
            session.close();
        }
    }

    private String submitDruidTask(Path csvFile) {
        return druid.submitTask(
                """
                {"type": "index", "context": {"useConcurrentLocks": true}, "spec": {
                  "dataSchema": {"dataSource": "%s",
                    "timestampSpec": {"column": "ts", "format": "millis"},
                    "dimensionsSpec": {"dimensions": ["device", {"type": "long", "name": "id"}]},
                    "granularitySpec": {"segmentGranularity": "day", "rollup": false}},
                  "ioConfig": {"type": "index", "appendToExisting": true,
                    "inputSource": {"type": "local", "files": ["%s"]},
                    "inputFormat": {"type": "csv", "columns": ["ts", "device", "id"]}}}}
                """
                        .formatted(SCAN_INPUT, csvFile));
    }

    private static Path writeCsv(Path file, List<InputRow> rows) throws IOException {
        return Files.writeString(
                file,
                rows.stream()
                        .map(row -> row.time() + "," + row.device() + "," + row.value() + "\n")
                        .collect(joining()));
    }

    private static String getAddress(ConnectorFixture fixture) throws Exception {
        return PortAllocator.LOOPBACK + ":" + FixtureServers.getOrStartServer(fixture).getPort();
    }
}
