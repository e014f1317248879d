package dev.sluice.benchmarks.iotdb;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows that every implementation derives from the row index {@code i} in the same way.
 *
 * @param nonNullInterval one in this many values is not NULL
 * @param padding the number of constant characters in each text value
 */
public record Workload(
        long rowCount,
        int deviceCount,
        int columnCount,
        int nonNullInterval,
        int padding,
        boolean outOfOrder)
        implements Serializable {

    /** The types of ten columns; more columns repeat them. */
    public enum Type {
        DOUBLE,
        FLOAT,
        INT64,
        INT32,
        BOOLEAN,
        TEXT
    }

    private static final List<Type> TYPES =
            List.of(
                    Type.DOUBLE,
                    Type.FLOAT,
                    Type.INT64,
                    Type.INT32,
                    Type.BOOLEAN,
                    Type.TEXT,
                    Type.DOUBLE,
                    Type.FLOAT,
                    Type.INT64,
                    Type.DOUBLE);
    private static final long START_MILLIS = 1_700_100_000_000L;
    private static final int PRIME = 7_919;
    private static final int SHUFFLE_WINDOW = 100_000;

    static Workload of(long rowCount, int deviceCount) {
        return new Workload(rowCount, deviceCount, TYPES.size(), 1, 0, false);
    }

    static Workload parse(String text) {
        long[] parts = Arrays.stream(text.split(",")).mapToLong(Long::parseLong).toArray();
        return new Workload(
                parts[0],
                (int) parts[1],
                (int) parts[2],
                (int) parts[3],
                (int) parts[4],
                parts[5] == 1);
    }

    String format() {
        return rowCount
                + ","
                + deviceCount
                + ","
                + columnCount
                + ","
                + nonNullInterval
                + ","
                + padding
                + ","
                + (outOfOrder ? 1 : 0);
    }

    /** A tenth of the rows on few devices, to warm a JVM up. */
    Workload createWarmUpWorkload() {
        return new Workload(
                Math.max(1, rowCount / 10),
                rowCount == deviceCount ? deviceCount / 10 : Math.min(deviceCount, 1_000),
                columnCount,
                nonNullInterval,
                padding,
                outOfOrder);
    }

    List<String> getColumnNames() {
        return IntStream.range(0, columnCount).mapToObj(column -> "m" + column).toList();
    }

    Type getType(int column) {
        return TYPES.get(column % TYPES.size());
    }

    String getDevice(long i) {
        return "d" + i % deviceCount;
    }

    long getTime(long i) {
        long step = i / deviceCount;
        return START_MILLIS
                + (outOfOrder
                        ? step - step % SHUFFLE_WINDOW + step * PRIME % SHUFFLE_WINDOW
                        : step);
    }

    String formatTimeSql() {
        String step = "(i / " + deviceCount + ")";
        return START_MILLIS
                + " + "
                + (outOfOrder
                        ? "%1$s - MOD(%1$s, %2$d) + MOD(%1$s * %3$d, %2$d)"
                                .formatted(step, SHUFFLE_WINDOW, PRIME)
                        : step);
    }

    @Nullable Object getValue(long i, int column) {
        if ((i / deviceCount + column) % nonNullInterval != 0) {
            return null;
        }
        long number = (i * (column + 1)) % PRIME;
        return switch (getType(column)) {
            case DOUBLE -> number * 0.1;
            case FLOAT -> (float) (number * 0.5);
            case INT64 -> number * PRIME;
            case INT32 -> (int) number;
            case BOOLEAN -> number < PRIME / 2;
            case TEXT -> "x".repeat(padding) + "state-" + number;
        };
    }

    String formatValueSql(int column) {
        String number = "MOD(i * %d, CAST(%d AS BIGINT))".formatted(column + 1, PRIME);
        String value =
                switch (getType(column)) {
                    case DOUBLE -> number + " * 1E-1";
                    case FLOAT -> "CAST(" + number + " * 5E-1 AS FLOAT)";
                    case INT64 -> number + " * " + PRIME;
                    case INT32 -> "CAST(" + number + " AS INT)";
                    case BOOLEAN -> number + " < " + PRIME / 2;
                    case TEXT ->
                            "'" + "x".repeat(padding) + "state-' || CAST(" + number + " AS STRING)";
                };
        return nonNullInterval == 1
                ? value
                : "CASE WHEN MOD(i / %d + %d, %d) = 0 THEN %s END"
                        .formatted(deviceCount, column, nonNullInterval, value);
    }
}
