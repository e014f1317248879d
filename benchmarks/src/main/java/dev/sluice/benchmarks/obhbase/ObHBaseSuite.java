package dev.sluice.benchmarks.obhbase;

import com.alipay.oceanbase.rpc.ObGlobal;
import dev.sluice.benchmarks.BaselineProcess;
import dev.sluice.benchmarks.BenchmarkSuite;
import dev.sluice.benchmarks.Report;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Writes, deletes, lookups and scans, at 1 ms and 5 ms of delay for each request. */
public final class ObHBaseSuite implements BenchmarkSuite {
    private static final String BASELINE_NAME = "DataX's client";
    private static final int WARM_UP_DIVISOR = 4;

    @FunctionalInterface
    private interface TimedJob {
        double measureSeconds(long rowCount) throws Exception;
    }

    @FunctionalInterface
    private interface Case {
        void run(CaseRunner runner) throws Exception;
    }

    @Override
    public void run(Report report) throws Exception {
        runCase(report, "write", "4.2.5.4", runner -> runner.benchmarkWrite(1_200_000, 1.5));
        runCase(report, "write", "4.4.1", runner -> runner.benchmarkWrite(4_000_000, 5));
        runCase(report, "10% deletes", "4.3.5.3", CaseRunner::benchmarkDelete);
        runCase(report, "lookup", "4.3.5.3", CaseRunner::benchmarkLookup);
        runCase(report, "scan", "4.3.5.3", CaseRunner::benchmarkScan);
    }

    private static void runCase(
            Report report, String operation, String serverVersion, Case benchmarkCase)
            throws Exception {
        for (int delay : List.of(1, 5)) {
            String name = "obhbase " + operation + " " + serverVersion + " " + delay + " ms";
            if (report.selectCase(name)) {
                // The OceanBase client caches the first server's version.
                ObGlobal.OB_VERSION = 0;
                try (FakeObkvServer server = FakeObkvServer.start(serverVersion)) {
                    server.createTable(Workload.TABLE, "f");
                    server.setDelay(Duration.ofMillis(delay));
                    benchmarkCase.run(new CaseRunner(report, name, server, new SluiceJobs(server)));
                }
            }
        }
    }

    /** Each implementation first warms up on a quarter of its rows. */
    private record CaseRunner(Report report, String name, FakeObkvServer server, SluiceJobs jobs) {
        void benchmarkWrite(long rowCount, double target) throws Exception {
            server.discardWrites(true);
            Report.Timing baseline = measureBaseline("put", 600_000);
            report.compareTimings(
                    measureSluice("Sluice SQL", rowCount, jobs::writeSql), baseline, target);
            report.compareTimings(
                    measureSluice(
                            "Sluice DataStream",
                            rowCount,
                            count -> jobs.writeDataStream(count, false)),
                    baseline,
                    target);
            verifyOperationCount(baseline.rowCount() + 2 * rowCount, false);
        }

        void benchmarkDelete() throws Exception {
            server.discardWrites(true);
            Report.Timing baseline = measureBaseline("delete", 102_400);
            Report.Timing sluice =
                    measureSluice(
                            "Sluice DataStream",
                            1_200_000,
                            count -> jobs.writeDataStream(count, true));
            report.compareTimings(sluice, baseline, 10);
            verifyOperationCount(baseline.rowCount() + sluice.rowCount(), true);
        }

        void benchmarkLookup() throws Exception {
            jobs.writeSql(Workload.STORED_ROW_COUNT);
            Report.Timing baseline = measureBaseline("get", 2_000);
            report.compareTimings(measureSluice("Sluice SQL", 100_000, jobs::lookUp), baseline, 10);
        }

        void benchmarkScan() throws Exception {
            jobs.writeSql(Workload.STORED_ROW_COUNT);
            Report.Timing baseline =
                    measureBaseline("scan", WARM_UP_DIVISOR * Workload.STORED_ROW_COUNT);
            report.compareTimings(
                    measureSluice("Sluice SQL", baseline.rowCount(), jobs::scan), baseline, 0);
        }

        private Report.Timing measureSluice(String implementation, long rowCount, TimedJob job)
                throws Exception {
            job.measureSeconds(rowCount / WARM_UP_DIVISOR);
            return report.addTiming(name, implementation, rowCount, job.measureSeconds(rowCount));
        }

        private Report.Timing measureBaseline(String operation, long rowCount) {
            List<String> arguments =
                    Stream.of(server.getPort(), operation, rowCount / WARM_UP_DIVISOR, rowCount)
                            .map(String::valueOf)
                            .toList();
            return report.addTiming(
                    name,
                    BASELINE_NAME,
                    rowCount,
                    BaselineProcess.measureSeconds(
                            "datax-obhbase", DataXBaseline.class.getName(), arguments));
        }

        private void verifyOperationCount(long timedRows, boolean withDeletes) {
            long rowCount = timedRows + timedRows / WARM_UP_DIVISOR;
            Workload.verifyCount(
                    "operations",
                    Workload.countOperations(rowCount, withDeletes),
                    server.getDiscardedOperationCount());
        }
    }
}
