package dev.sluice.benchmarks.druid;

import dev.sluice.benchmarks.Report;
import dev.sluice.servers.druid.LocalDruid;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Starts Druid on first use, and measures implementations against it. */
final class DruidBenchmarkFixture implements AutoCloseable {
    /** Returns its runtime in seconds. */
    @FunctionalInterface
    interface Implementation {
        double run(String datasource) throws Exception;
    }

    private final Report report;
    private final LocalDruid.Node worker;
    private @Nullable LocalDruid druid;
    private int datasourceCount;

    DruidBenchmarkFixture(Report report, LocalDruid.Node worker) {
        this.report = report;
        this.worker = worker;
    }

    LocalDruid getDruid() {
        if (druid == null) {
            druid = LocalDruid.start(worker);
        }
        return druid;
    }

    DruidJobs createJobs() {
        return new DruidJobs(getDruid());
    }

    String allocateDatasource() {
        return "views" + datasourceCount++;
    }

    /** Times a write to a new datasource, and checks that queries see each row at its end. */
    Report.Timing measureWrite(
            String name, String implementation, PageViews views, Implementation write)
            throws Exception {
        String datasource = allocateDatasource();
        Report.Timing timing =
                measureRun(name, implementation, views.rowCount(), datasource, write);
        long storedRowCount = getDruid().createClient().countRows(datasource);
        if (storedRowCount != views.rowCount()) {
            throw new IllegalStateException(
                    implementation
                            + " stored "
                            + storedRowCount
                            + " of "
                            + views.rowCount()
                            + " rows.");
        }
        return timing;
    }

    /** Times the second of two runs. */
    Report.Timing measureRead(
            String name,
            String implementation,
            long rowCount,
            String datasource,
            Implementation read)
            throws Exception {
        read.run(datasource);
        return measureRun(name, implementation, rowCount, datasource, read);
    }

    @Override
    public void close() {
        if (druid != null) {
            druid.close();
        }
    }

    private Report.Timing measureRun(
            String name,
            String implementation,
            long rowCount,
            String datasource,
            Implementation task)
            throws Exception {
        double clientBefore = getCpuSeconds(List.of(ProcessHandle.current()));
        double druidBefore = getCpuSeconds(getDruid().getProcesses());
        Report.Timing timing =
                report.addTiming(name, implementation, rowCount, task.run(datasource));
        // The CPU time of a MiddleManager's tasks is unavailable after their processes exit.
        if (worker == LocalDruid.Node.INDEXER) {
            report.printNote(
                    name,
                    String.format(
                            Locale.ROOT,
                            "  CPU: %.1f s in the client, %.1f s in Druid",
                            getCpuSeconds(List.of(ProcessHandle.current())) - clientBefore,
                            getCpuSeconds(getDruid().getProcesses()) - druidBefore));
        }
        return timing;
    }

    private static double getCpuSeconds(List<ProcessHandle> processes) {
        return processes.stream()
                        .mapToLong(process ->
                                process.info().totalCpuDuration().orElseThrow().toMillis())
                        .sum()
                / 1e3;
    }
}
