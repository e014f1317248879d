package dev.sluice.iotdb.source.aggregate;

import dev.sluice.iotdb.schema.IntegerConverter;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.jspecify.annotations.Nullable;

/** The count, sum and extremes of one measurement of one device. */
final class AggregateAccumulator {
    /** A double represents every integer up to this limit. */
    private static final double EXACT_DOUBLE_LIMIT = 0x1p53;

    long count;
    private long integerSum;
    private double sum;
    private @Nullable Number min;
    private @Nullable Number max;

    void add(Number value) {
        integerSum += value.longValue();
        sum += value.doubleValue();
        if (min == null || isLess(value, min)) {
            min = value;
        }
        if (max == null || isLess(max, value)) {
            max = value;
        }
    }

    /**
     * Returns false if the server's results are unreliable: it sums integers as doubles, and a NaN
     * corrupts the statistics from which it takes the minimum and maximum.
     */
    boolean setServerResult(
            double serverSum, Number serverMin, Number serverMax, boolean sumIsUsed) {
        sum = serverSum;
        integerSum = (long) serverSum;
        min = serverMin;
        max = serverMax;
        if (isFloating(serverMin)) {
            return !Double.isNaN(serverSum);
        }
        return !sumIsUsed
                || (double) count
                                * Math.max(
                                        Math.abs(serverMin.doubleValue()),
                                        Math.abs(serverMax.doubleValue()))
                        < EXACT_DOUBLE_LIMIT;
    }

    @Nullable Object getResult(AggregateSpec aggregate) {
        switch (aggregate.kind) {
            case COUNT:
                return count;
            case MIN:
                return min;
            case MAX:
                return max;
            default:
                if (count == 0 && aggregate.kind == AggregateSpec.Kind.SUM) {
                    return null;
                }
                return aggregate.resultType == LogicalTypeRoot.DOUBLE
                        ? (Object) sum
                        : IntegerConverter.wrap(aggregate.resultType, integerSum);
        }
    }

    private static boolean isLess(Number left, Number right) {
        return isFloating(left)
                ? left.doubleValue() < right.doubleValue()
                : left.longValue() < right.longValue();
    }

    private static boolean isFloating(Number value) {
        return value instanceof Double || value instanceof Float;
    }
}
