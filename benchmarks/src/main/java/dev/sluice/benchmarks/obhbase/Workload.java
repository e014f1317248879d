package dev.sluice.benchmarks.obhbase;

import java.util.List;

/** The rows that every implementation processes: a text key and seven short text cells. */
final class Workload {
    static final String TABLE = "bench";
    static final List<String> CELLS = List.of("c1", "c2", "c3", "c4", "c5", "c6", "c7");
    static final long STORED_ROW_COUNT = 100_000;

    private Workload() {}

    static String formatKey(long row) {
        return "row-" + row;
    }

    static String formatValue(String cell, long row) {
        return cell + "-value-" + row;
    }

    static boolean isDelete(long row) {
        return row % 10 == 0;
    }

    /** Counts the cell puts and family deletes; {@code rowCount} must be a multiple of 10. */
    static long countOperations(long rowCount, boolean withDeletes) {
        long deletes = withDeletes ? rowCount / 10 : 0;
        return (rowCount - deletes) * CELLS.size() + deletes;
    }

    static void verifyCount(String unit, long expected, long actual) {
        if (actual != expected) {
            throw new IllegalStateException(
                    "Expected " + expected + " " + unit + ", got " + actual);
        }
    }
}
