package dev.sluice.benchmarks.iotdb;

import dev.sluice.benchmarks.BenchmarkSuite;
import dev.sluice.benchmarks.Report;
import java.util.List;

/** Writes, reads and lookups against a real IoTDB. */
public final class IoTDBSuite implements BenchmarkSuite {
    private static final String SQL = "Sluice SQL";
    private static final String DATASTREAM = "Sluice DataStream";
    private static final int READ_PARALLELISM = 2;
    private static final double NO_TARGET = 0;

    @Override
    public void run(Report report) throws Exception {
        try (IoTDBBenchmarkFixture fixture = new IoTDBBenchmarkFixture(report)) {
            benchmarkWrite(
                    report,
                    fixture,
                    "iotdb write, 100 devices",
                    Workload.of(6_000_000, 100),
                    10,
                    3);
            benchmarkWrite(
                    report,
                    fixture,
                    "iotdb write, 10,000 devices",
                    Workload.of(2_000_000, 10_000),
                    5,
                    NO_TARGET);
            benchmarkWrite(
                    report,
                    fixture,
                    "iotdb write, one row a device",
                    Workload.of(20_000, 20_000),
                    1,
                    NO_TARGET);
            benchmarkTableModelWrite(report, fixture, Workload.of(6_000_000, 100));
            benchmarkRead(report, fixture, Workload.of(20_000_000, 100));
            benchmarkLookup(report, fixture, Workload.of(500_000, 100));
            benchmarkShape(report, fixture, "100 rows", Workload.of(100, 10));
            benchmarkShape(
                    report, fixture, "1 column", new Workload(3_000_000, 100, 1, 1, 0, false));
            benchmarkShape(
                    report, fixture, "500 columns", new Workload(50_000, 20, 500, 1, 0, false));
            benchmarkShape(
                    report, fixture, "mostly NULL", new Workload(500_000, 100, 100, 20, 0, false));
            benchmarkShape(
                    report,
                    fixture,
                    "long strings",
                    new Workload(100_000, 100, 10, 1, 4_000, false));
            benchmarkShape(
                    report,
                    fixture,
                    "out-of-order time",
                    new Workload(1_500_000, 10, 10, 1, 0, true));
            benchmarkShape(report, fixture, "one hot device", Workload.of(1_500_000, 1));
            if (report.selectCase("iotdb ten times the size")) {
                SluiceJobs jobs = fixture.createJobs(Workload.of(60_000_000, 100), false);
                fixture.measureWrite(
                        "iotdb ten times the size", SQL + " write", jobs, SluiceJobs::writeSql);
                report.addTiming(
                        "iotdb ten times the size",
                        SQL + " read",
                        jobs.workload().rowCount(),
                        readAll(jobs));
            }
            LatencyBenchmark.measureLatencies(report, fixture);
        }
        try (IoTDBBenchmarkFixture fixture = new IoTDBBenchmarkFixture(report, "wal_mode=SYNC")) {
            benchmarkWrite(
                    report,
                    fixture,
                    "iotdb write, SYNC, 100 devices",
                    Workload.of(1_000_000, 100),
                    1,
                    NO_TARGET);
            benchmarkWrite(
                    report,
                    fixture,
                    "iotdb write, SYNC, 10,000 devices",
                    Workload.of(500_000, 10_000),
                    1,
                    NO_TARGET);
        }
    }

    /** The client baselines run only in cases that have a target for them. */
    private static void benchmarkWrite(
            Report report,
            IoTDBBenchmarkFixture fixture,
            String name,
            Workload workload,
            double seaTunnelTarget,
            double insertRecordsTarget)
            throws Exception {
        if (!report.selectCase(name)) {
            return;
        }
        List<Report.Timing> sluice =
                measureWriteInBothApis(fixture, name, fixture.createJobs(workload, false));
        compareTimings(
                report, sluice, fixture.measureSeaTunnel(name, "write", workload), seaTunnelTarget);
        if (insertRecordsTarget > 0) {
            compareTimings(
                    report,
                    sluice,
                    fixture.measureClient(name, "insertRecords", "records", workload),
                    insertRecordsTarget);
        }
        if (seaTunnelTarget > 1) {
            compareTimings(
                    report,
                    sluice,
                    fixture.measureClient(name, "a bare tablet loop", "tablets", workload),
                    NO_TARGET);
        }
    }

    private static void benchmarkTableModelWrite(
            Report report, IoTDBBenchmarkFixture fixture, Workload workload) throws Exception {
        String name = "iotdb write, table model";
        if (report.selectCase(name)) {
            List<Report.Timing> sluice =
                    measureWriteInBothApis(fixture, name, fixture.createJobs(workload, true));
            compareTimings(
                    report,
                    sluice,
                    fixture.measureClient(name, "a bare tablet loop", "table", workload),
                    0.8);
            compareTimings(report, sluice, fixture.measureSeaTunnel(name, "write", workload), 5);
        }
    }

    private static void benchmarkRead(
            Report report, IoTDBBenchmarkFixture fixture, Workload workload) throws Exception {
        String name = "iotdb read";
        if (!report.selectCase(name)) {
            return;
        }
        SluiceJobs jobs = fixture.createJobs(workload, false);
        fixture.dropDatabases();
        jobs.writeDataStream();
        List<Report.Timing> sluice = measureReadInBothApis(fixture, name, jobs);
        compareTimings(report, sluice, fixture.measureSeaTunnel(name, "read", workload), 1.5);
        String query =
                "SELECT device, COUNT(m3) AS n, SUM(m2) AS total, AVG(m0) AS mean, MAX(m1) AS peak FROM readings GROUP BY device";
        double fullScanSeconds =
                jobs.readSql(
                        query,
                        READ_PARALLELISM,
                        "table.optimizer.source.aggregate-pushdown-enabled",
                        "false");
        Report.Timing scan =
                report.addTiming(name, "a full scan", workload.rowCount(), fullScanSeconds);
        report.compareTimings(
                fixture.measureRead(
                        name,
                        "a pushed aggregate",
                        jobs,
                        workload.rowCount(),
                        sluiceJobs -> sluiceJobs.readSql(query, READ_PARALLELISM)),
                scan,
                10);
        // The tree model has no statistic for this one.
        String countAllQuery = query.replace("COUNT(m3)", "COUNT(*)");
        report.compareTimings(
                fixture.measureRead(
                        name,
                        "one with COUNT(*)",
                        jobs,
                        workload.rowCount(),
                        sluiceJobs -> sluiceJobs.readSql(countAllQuery, READ_PARALLELISM)),
                scan,
                10);
    }

    private static void benchmarkLookup(
            Report report, IoTDBBenchmarkFixture fixture, Workload workload) throws Exception {
        for (boolean byTime : List.of(true, false)) {
            String name = "iotdb lookup by device" + (byTime ? " and time" : "");
            if (report.selectCase(name)) {
                SluiceJobs jobs = fixture.createJobs(workload, false);
                fixture.dropDatabases();
                jobs.writeDataStream();
                Report.Timing single =
                        fixture.measureRead(
                                name,
                                "one query a key",
                                jobs,
                                2_000,
                                sluiceJobs -> sluiceJobs.lookUp(2_000, byTime, false));
                report.compareTimings(
                        fixture.measureRead(
                                name,
                                "async",
                                jobs,
                                10_000,
                                sluiceJobs -> sluiceJobs.lookUp(10_000, byTime, true)),
                        single,
                        5);
                IoTDBBenchmarkFixture.Job largeBufferJob =
                        sluiceJobs ->
                                sluiceJobs.lookUp(
                                        20_000,
                                        byTime,
                                        true,
                                        "table.exec.async-lookup.buffer-capacity",
                                        "2000");
                report.compareTimings(
                        fixture.measureRead(
                                name, "async, 2,000 pending keys", jobs, 20_000, largeBufferJob),
                        single,
                        NO_TARGET);
            }
        }
    }

    /** Data shapes that the defaults were not tuned for. */
    private static void benchmarkShape(
            Report report, IoTDBBenchmarkFixture fixture, String shape, Workload workload)
            throws Exception {
        String name = "iotdb shape, " + shape;
        if (report.selectCase(name)) {
            SluiceJobs jobs = fixture.createJobs(workload, false);
            // SeaTunnel's writer fails on a NULL.
            if (workload.nonNullInterval() > 1) {
                measureWriteInBothApis(fixture, name + ", write", jobs);
                measureReadInBothApis(fixture, name + ", read", jobs);
                return;
            }
            Report.Timing baseline = fixture.measureSeaTunnel(name + ", write", "write", workload);
            compareTimings(
                    report,
                    measureWriteInBothApis(fixture, name + ", write", jobs),
                    baseline,
                    NO_TARGET);
            compareTimings(
                    report,
                    measureReadInBothApis(fixture, name + ", read", jobs),
                    fixture.measureSeaTunnel(name + ", read", "read", workload),
                    NO_TARGET);
        }
    }

    private static List<Report.Timing> measureWriteInBothApis(
            IoTDBBenchmarkFixture fixture, String name, SluiceJobs jobs) throws Exception {
        return List.of(
                fixture.measureWrite(name, DATASTREAM, jobs, SluiceJobs::writeDataStream),
                fixture.measureWrite(name, SQL, jobs, SluiceJobs::writeSql));
    }

    private static List<Report.Timing> measureReadInBothApis(
            IoTDBBenchmarkFixture fixture, String name, SluiceJobs jobs) throws Exception {
        long rowCount = jobs.workload().rowCount();
        return List.of(
                fixture.measureRead(
                        name,
                        DATASTREAM,
                        jobs,
                        rowCount,
                        sluiceJobs -> sluiceJobs.readDataStream(READ_PARALLELISM)),
                fixture.measureRead(name, SQL, jobs, rowCount, IoTDBSuite::readAll));
    }

    private static double readAll(SluiceJobs jobs) throws Exception {
        return jobs.readSql("SELECT * FROM readings", READ_PARALLELISM);
    }

    private static void compareTimings(
            Report report, List<Report.Timing> sluice, Report.Timing baseline, double target) {
        sluice.forEach(timing -> report.compareTimings(timing, baseline, target));
    }
}
