package dev.sluice.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Prints each timing, and collects the ratios for the chart. */
public final class Report {

    /**
     * One implementation's measurement in one case.
     *
     * @param name the case's name, which starts with its connector
     */
    public record Timing(String name, String implementation, long rowCount, double seconds) {
        double getRowsPerSecond() {
            return rowCount / seconds;
        }
    }

    /**
     * Sluice's throughput as a multiple of a baseline's.
     *
     * @param target the minimum expected ratio; 0 for none
     */
    record Ratio(String name, String sluice, String baseline, double value, double target) {}

    /** A task to measure. */
    @FunctionalInterface
    public interface Task {
        void run() throws Exception;
    }

    private final Pattern selection;
    private final PrintStream out;
    private final Set<String> caseNames = new LinkedHashSet<>();
    private final List<Ratio> ratios = new ArrayList<>();
    private String currentCase = "";

    Report(Pattern selection, PrintStream out) {
        this.selection = selection;
        this.out = out;
    }

    public boolean selectCase(String name) {
        caseNames.add(name);
        return selection.matcher(name).find();
    }

    public static double measureSeconds(Task task) throws Exception {
        long startNanos = System.nanoTime();
        task.run();
        return (System.nanoTime() - startNanos) / 1e9;
    }

    public Timing addTiming(String name, String implementation, long rowCount, double seconds) {
        Timing timing = new Timing(name, implementation, rowCount, seconds);
        printNote(
                name,
                String.format(
                        Locale.ROOT,
                        "%-34s %,12d rows %8.2f s %,12.0f rows/s",
                        implementation,
                        rowCount,
                        seconds,
                        timing.getRowsPerSecond()));
        return timing;
    }

    /** Prints any other figure of a case. */
    public void printNote(String name, String text) {
        if (!name.equals(currentCase)) {
            out.println("\n" + name);
            currentCase = name;
        }
        out.println("  " + text);
    }

    /** Compares two timings; a target of 0 means that there is none. */
    public void compareTimings(Timing sluice, Timing baseline, double target) {
        Ratio ratio =
                new Ratio(
                        sluice.name(),
                        sluice.implementation(),
                        baseline.implementation(),
                        sluice.getRowsPerSecond() / baseline.getRowsPerSecond(),
                        target);
        ratios.add(ratio);
        String targetStatus =
                target == 0
                        ? ""
                        : String.format(
                                Locale.ROOT,
                                " (target %s: %s)",
                                target,
                                ratio.value() >= target ? "met" : "MISSED");
        printNote(
                sluice.name(),
                String.format(
                        Locale.ROOT,
                        "=> %s is %.2fx %s%s",
                        ratio.sluice(),
                        ratio.value(),
                        ratio.baseline(),
                        targetStatus));
    }

    List<Ratio> getRatios() {
        return ratios;
    }

    Set<String> getCaseNames() {
        return caseNames;
    }
}
