package dev.sluice.benchmarks.iotdb;

import dev.sluice.benchmarks.BaselineProcess;
import dev.sluice.benchmarks.Report;
import dev.sluice.common.config.OptionReader;
import dev.sluice.iotdb.ConnectionConfigParser;
import dev.sluice.iotdb.IoTDBOptions;
import dev.sluice.iotdb.client.Connection;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.servers.iotdb.LocalIoTDB;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts IoTDB on first use, and measures implementations against it. */
final class IoTDBBenchmarkFixture implements AutoCloseable {
    private static final String DATABASE = "bench";

    private final Report report;
    private final String[] settings;
    private @Nullable LocalIoTDB server;

    IoTDBBenchmarkFixture(Report report, String... settings) {
        this.report = report;
        this.settings = settings;
    }

    /** One of {@link SluiceJobs}' jobs. */
    @FunctionalInterface
    interface Job {
        double measureSeconds(SluiceJobs jobs) throws Exception;
    }

    LocalIoTDB getServer() throws Exception {
        if (server == null) {
            server = LocalIoTDB.start(settings);
            // Warms up the server, so that the first measurement does not include that.
            createJobs(Workload.of(2_000_000, 100), false).writeDataStream();
        }
        return server;
    }

    SluiceJobs createJobs(Workload workload, boolean tableModel) throws Exception {
        return new SluiceJobs(getServer().getNodeUrls(), DATABASE, workload, tableModel);
    }

    /** Times a write to an empty server, and checks that every row arrived. */
    Report.Timing measureWrite(String name, String implementation, SluiceJobs jobs, Job write)
            throws Exception {
        dropDatabases();
        write.measureSeconds(jobs.createWarmUpJobs());
        double seconds = write.measureSeconds(jobs);
        jobs.verifyRowCount();
        return report.addTiming(name, implementation, jobs.workload().rowCount(), seconds);
    }

    /** Times the second of two runs. */
    Report.Timing measureRead(
            String name, String implementation, SluiceJobs jobs, long rowCount, Job read)
            throws Exception {
        read.measureSeconds(jobs);
        return report.addTiming(name, implementation, rowCount, read.measureSeconds(jobs));
    }

    Report.Timing measureSeaTunnel(String name, String action, Workload workload) throws Exception {
        return measureBaseline(
                name, "SeaTunnel", "seatunnel-iotdb", SeaTunnelBaseline.class, action, workload);
    }

    Report.Timing measureClient(
            String name, String implementation, String action, Workload workload) throws Exception {
        return measureBaseline(
                name, implementation, "iotdb-client", ClientBaseline.class, action, workload);
    }

    void dropDatabases() throws Exception {
        try (Connection tree = connect(false);
                Connection tables = connect(true)) {
            for (String database :
                    tree.getSession()
                            .query("SHOW DATABASES root." + DATABASE + "*")
                            .readFirstColumn()) {
                tree.getSession().execute("DELETE DATABASE " + database);
            }
            for (String database : List.of(DATABASE, DATABASE + "_warm")) {
                tables.getSession().execute("DROP DATABASE IF EXISTS " + database);
            }
        }
    }

    Connection connect(boolean tableModel) throws Exception {
        Map<String, String> login =
                Map.of(
                        "node-urls",
                        getServer().getNodeUrls(),
                        "username",
                        "root",
                        "password",
                        "root");
        IoTDBConnectionConfig tree =
                ConnectionConfigParser.parse(
                        OptionReader.of(login, IoTDBOptions.CONNECTION), ZoneOffset.UTC);
        return new Connection(tableModel ? tree.forTableModel(DATABASE) : tree);
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }

    private Report.Timing measureBaseline(
            String name,
            String implementation,
            String classPathName,
            Class<?> mainClass,
            String action,
            Workload workload)
            throws Exception {
        if (!action.equals("read")) {
            dropDatabases();
        }
        // A class literal does not link the class, whose dependencies this JVM lacks.
        String main = mainClass.getName();
        return report.addTiming(
                name,
                implementation,
                workload.rowCount(),
                BaselineProcess.measureSeconds(
                        classPathName,
                        main,
                        List.of(action, getServer().getNodeUrls(), DATABASE, workload.format())));
    }
}
