package dev.sluice.examples.runner;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.utils.print.RowDataToStringConverter;
import org.apache.flink.types.RowKind;

/**
 * Prints a result as a table, with its updates applied. A long-running result is printed in
 * batches; the retraction of a row that was already printed is marked with a minus.
 */
final class TablePrinter {
    private static final int MAX_PENDING_ROWS = 1_000;
    private static final long MAX_PENDING_SECONDS = 10;

    private final List<String> header;
    private final RowDataToStringConverter converter;
    private final PrintStream out;
    private final List<List<String>> pendingRows = new ArrayList<>();
    private boolean printed;

    TablePrinter(List<String> header, RowDataToStringConverter converter, PrintStream out) {
        this.header = header;
        this.converter = converter;
        this.out = out;
    }

    /** Stops after {@code limit} rows, since an unbounded query does not terminate at its LIMIT. */
    void printRows(Iterator<RowData> rows, long limit) {
        ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
        ScheduledFuture<?> periodicFlush = null;
        try {
            for (long count = 0; count < limit && rows.hasNext(); count++) {
                addRow(rows.next());
                if (periodicFlush == null) {
                    periodicFlush =
                            scheduler.scheduleWithFixedDelay(
                                    () -> flush(false),
                                    MAX_PENDING_SECONDS,
                                    MAX_PENDING_SECONDS,
                                    TimeUnit.SECONDS);
                }
            }
        } finally {
            scheduler.shutdownNow();
        }
        flush(true);
    }

    private synchronized void addRow(RowData row) {
        List<String> cells = new ArrayList<>(List.of(converter.convert(row)));
        if (row.getRowKind() == RowKind.INSERT || row.getRowKind() == RowKind.UPDATE_AFTER) {
            pendingRows.add(cells);
        } else if (!pendingRows.remove(cells)) {
            cells.set(0, "(-) " + cells.getFirst());
            pendingRows.add(cells);
        }
        if (pendingRows.size() >= MAX_PENDING_ROWS) {
            flush(false);
        }
    }

    private synchronized void flush(boolean isLast) {
        if (pendingRows.isEmpty() && (printed || !isLast)) {
            return;
        }
        int[] widths = header.stream().mapToInt(String::length).toArray();
        pendingRows.forEach(cells ->
                Arrays.setAll(
                        widths, column -> Math.max(widths[column], cells.get(column).length())));
        String separator =
                Arrays.stream(widths)
                        .mapToObj(width -> "-".repeat(width + 2))
                        .collect(Collectors.joining("+", "+", "+"));
        out.println(separator);
        out.println(formatLine(header, widths));
        out.println(separator);
        pendingRows.forEach(cells -> out.println(formatLine(cells, widths)));
        out.println(separator);
        pendingRows.clear();
        printed = true;
    }

    private static String formatLine(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length)
                .mapToObj(column ->
                        cells.get(column) + " ".repeat(widths[column] - cells.get(column).length()))
                .collect(Collectors.joining(" | ", "| ", " |"));
    }
}
