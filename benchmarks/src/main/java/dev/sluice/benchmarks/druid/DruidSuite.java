package dev.sluice.benchmarks.druid;

import static java.util.Objects.requireNonNull;

import dev.sluice.benchmarks.BenchmarkSuite;
import dev.sluice.benchmarks.Report;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.druid.LocalDruid;
import java.util.Locale;
import java.util.Map;

/** Measures writes, until the rows are queryable, and reads against a real Druid. */
public final class DruidSuite implements BenchmarkSuite {
    private static final double NO_TARGET = 0;

    @Override
    public void run(Report report) throws Exception {
        try (DruidBenchmarkFixture fixture =
                new DruidBenchmarkFixture(report, LocalDruid.Node.INDEXER)) {
            benchmarkIndexerWrite(report, fixture, "druid write, Indexer", PageViews.of(1_000_000));
            benchmarkRead(report, fixture, "druid read", PageViews.of(4_000_000));
            benchmarkShape(report, fixture, "100 rows", PageViews.of(100));
            benchmarkShape(
                    report, fixture, "500 intervals", new PageViews(1_000_000, 43_200, 100_000));
            benchmarkShape(
                    report,
                    fixture,
                    "unique strings",
                    new PageViews(4_000_000, 1, Integer.MAX_VALUE));
        }
        try (DruidBenchmarkFixture fixture =
                new DruidBenchmarkFixture(report, LocalDruid.Node.MIDDLE_MANAGER)) {
            benchmarkMiddleManagerWrite(
                    report, fixture, "druid write, MiddleManager", PageViews.of(300_000));
        }
    }

    private static void benchmarkIndexerWrite(
            Report report, DruidBenchmarkFixture fixture, String name, PageViews views)
            throws Exception {
        if (!report.selectCase(name)) {
            return;
        }
        DruidJobs jobs = fixture.createJobs();
        // Warms up Druid and Flink, so that the first measurement does not include that.
        DruidBaselines.writeAsSeaTunnel(
                fixture.getDruid().createClient(),
                fixture.allocateDatasource(),
                PageViews.of(150_000));
        jobs.writeSql(fixture.allocateDatasource(), IngestionMode.INLINE, PageViews.of(150_000));
        jobs.writeSql(fixture.allocateDatasource(), IngestionMode.SEGMENTS, views);
        jobs.writeDataStream(fixture.allocateDatasource(), IngestionMode.SEGMENTS, views);

        Report.Timing baseline = measureSeaTunnel(fixture, name, views);
        Map<IngestionMode, Double> targets =
                Map.of(
                        IngestionMode.INLINE,
                        1.0,
                        IngestionMode.STAGED,
                        1.3,
                        IngestionMode.SEGMENTS,
                        8.0);
        for (IngestionMode ingestionMode : IngestionMode.values()) {
            double target = requireNonNull(targets.get(ingestionMode));
            report.compareTimings(
                    fixture.measureWrite(
                            name,
                            formatLabel("SQL", ingestionMode),
                            views,
                            datasource -> jobs.writeSql(datasource, ingestionMode, views)),
                    baseline,
                    target);
            report.compareTimings(
                    fixture.measureWrite(
                            name,
                            formatLabel("DataStream", ingestionMode),
                            views,
                            datasource -> jobs.writeDataStream(datasource, ingestionMode, views)),
                    baseline,
                    target);
        }
    }

    private static void benchmarkMiddleManagerWrite(
            Report report, DruidBenchmarkFixture fixture, String name, PageViews views)
            throws Exception {
        if (!report.selectCase(name)) {
            return;
        }
        DruidJobs jobs = fixture.createJobs();
        jobs.writeSql(fixture.allocateDatasource(), IngestionMode.SEGMENTS, views);
        Report.Timing baseline = measureSeaTunnel(fixture, name, views);
        Map<IngestionMode, Double> targets =
                Map.of(
                        IngestionMode.INLINE,
                        4.0,
                        IngestionMode.STAGED,
                        10.0,
                        IngestionMode.SEGMENTS,
                        NO_TARGET);
        for (IngestionMode ingestionMode : IngestionMode.values()) {
            Report.Timing sluice =
                    fixture.measureWrite(
                            name,
                            formatLabel("SQL", ingestionMode),
                            views,
                            datasource -> jobs.writeSql(datasource, ingestionMode, views));
            report.compareTimings(sluice, baseline, requireNonNull(targets.get(ingestionMode)));
        }
    }

    private static void benchmarkRead(
            Report report, DruidBenchmarkFixture fixture, String name, PageViews views)
            throws Exception {
        if (!report.selectCase(name)) {
            return;
        }
        DruidJobs jobs = fixture.createJobs();
        String datasource = fixture.allocateDatasource();
        jobs.writeDataStream(datasource, IngestionMode.SEGMENTS, views);
        long rowCount = views.rowCount();
        Report.Timing baseline = measureSqlEndpoint(fixture, name, datasource, rowCount);
        report.compareTimings(
                fixture.measureRead(
                        name, "Sluice SQL", rowCount, datasource, from -> jobs.readSql(from, true)),
                baseline,
                3);
        report.compareTimings(
                fixture.measureRead(
                        name, "Sluice DataStream", rowCount, datasource, jobs::readDataStream),
                baseline,
                3);
        report.compareTimings(
                fixture.measureRead(
                        name,
                        "Sluice SQL, through the Broker",
                        rowCount,
                        datasource,
                        from -> jobs.readSql(from, false)),
                baseline,
                1);
    }

    /** Data shapes that the defaults were not tuned for. */
    private static void benchmarkShape(
            Report report, DruidBenchmarkFixture fixture, String shape, PageViews views)
            throws Exception {
        String name = "druid shape, " + shape;
        if (!report.selectCase(name)) {
            return;
        }
        DruidJobs jobs = fixture.createJobs();
        jobs.writeSql(fixture.allocateDatasource(), IngestionMode.SEGMENTS, PageViews.of(500_000));
        String datasource = fixture.allocateDatasource();
        report.addTiming(
                name,
                formatLabel("SQL", IngestionMode.SEGMENTS),
                views.rowCount(),
                jobs.writeSql(datasource, IngestionMode.SEGMENTS, views));
        Report.Timing baseline = measureSqlEndpoint(fixture, name, datasource, views.rowCount());
        report.compareTimings(
                fixture.measureRead(
                        name,
                        "Sluice SQL, reading",
                        views.rowCount(),
                        datasource,
                        from -> jobs.readSql(from, true)),
                baseline,
                NO_TARGET);
    }

    private static Report.Timing measureSeaTunnel(
            DruidBenchmarkFixture fixture, String name, PageViews views) throws Exception {
        return fixture.measureWrite(
                name,
                "SeaTunnel's requests",
                views,
                datasource ->
                        Report.measureSeconds(() ->
                                DruidBaselines.writeAsSeaTunnel(
                                        fixture.getDruid().createClient(), datasource, views)));
    }

    private static Report.Timing measureSqlEndpoint(
            DruidBenchmarkFixture fixture, String name, String datasource, long rowCount)
            throws Exception {
        fixture.getDruid().createClient().querySql("SELECT usr FROM " + datasource + " LIMIT 1");
        Report.Task read =
                () -> {
                    if (DruidBaselines.readBySql(
                                    fixture.getDruid().getAddress(LocalDruid.Node.BROKER),
                                    datasource)
                            != rowCount) {
                        throw new IllegalStateException(
                                "Druid's SQL endpoint did not return " + rowCount + " rows.");
                    }
                };
        return fixture.measureRead(
                name,
                "Druid's SQL endpoint",
                rowCount,
                datasource,
                from -> Report.measureSeconds(read));
    }

    private static String formatLabel(String api, IngestionMode ingestionMode) {
        return "Sluice " + api + ", " + ingestionMode.name().toLowerCase(Locale.ROOT);
    }
}
