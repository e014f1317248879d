package dev.sluice.examples.runner;

import java.io.PrintStream;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Prints the runner's current step, and periodically its elapsed time. */
public final class ProgressReporter {
    private static final int REPORT_INTERVAL_SECONDS = 10;

    private final PrintStream out;

    public ProgressReporter(PrintStream out) {
        this.out = out;
    }

    void printMessage(String message) {
        out.println("-- " + message);
    }

    <R> R runWithProgress(String description, Callable<R> task) throws Exception {
        printMessage(description);
        long startNanos = System.nanoTime();
        ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
        ScheduledFuture<?> periodicReport =
                scheduler.scheduleAtFixedRate(
                        () ->
                                printMessage(
                                        "  ... "
                                                + TimeUnit.NANOSECONDS.toSeconds(
                                                        System.nanoTime() - startNanos)
                                                + " s"),
                        REPORT_INTERVAL_SECONDS,
                        REPORT_INTERVAL_SECONDS,
                        TimeUnit.SECONDS);
        try {
            return task.call();
        } finally {
            periodicReport.cancel(false);
            scheduler.shutdown();
        }
    }
}
