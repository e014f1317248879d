package dev.sluice.benchmarks;

import dev.sluice.benchmarks.druid.DruidSuite;
import dev.sluice.benchmarks.iotdb.IoTDBSuite;
import dev.sluice.benchmarks.obhbase.ObHBaseSuite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The main class of {@code ./run-benchmarks}. */
public final class Benchmarks {
    private static final List<BenchmarkSuite> SUITES =
            List.of(new IoTDBSuite(), new DruidSuite(), new ObHBaseSuite());

    private Benchmarks() {}

    /** Argument: a regular expression that selects cases by name. */
    public static void main(String[] args) throws Exception {
        BaselineProcess.exitOnFailure();
        Report report = new Report(Pattern.compile(args.length > 0 ? args[0] : ""), System.out);
        for (BenchmarkSuite suite : SUITES) {
            suite.run(report);
        }
        if (report.getRatios().isEmpty()) {
            System.out.println(
                    "No case with a baseline matches. The cases are: "
                            + String.join(", ", report.getCaseNames()));
        } else {
            Path chart =
                    Path.of(
                            System.getProperty("sluice.root"),
                            "benchmarks",
                            "target",
                            "ratios.svg");
            Files.writeString(chart, Chart.renderSvg(report.getRatios()));
            System.out.println("\nThe chart is in " + chart);
        }
        // Some clients leave non-daemon threads running.
        System.exit(0);
    }
}
