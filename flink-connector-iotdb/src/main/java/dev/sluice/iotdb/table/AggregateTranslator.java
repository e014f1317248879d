package dev.sluice.iotdb.table;

import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TimeCodec;
import dev.sluice.iotdb.source.aggregate.AggregateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.expressions.AggregateExpression;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** Translates the planner's partial aggregates into those that a scan can compute exactly. */
final class AggregateTranslator {
    /** The planner has its own class loader, so its classes are matched by name. */
    private static final String BUILT_IN = "org.apache.flink.table.planner.functions.aggfunctions.";

    private static final Map<String, AggregateSpec.Kind> KINDS =
            Map.of(
                    "Count1AggFunction", AggregateSpec.Kind.COUNT_ROWS,
                    "CountAggFunction", AggregateSpec.Kind.COUNT,
                    "SumAggFunction", AggregateSpec.Kind.SUM,
                    "Sum0AggFunction", AggregateSpec.Kind.SUM_OR_ZERO,
                    "MinAggFunction", AggregateSpec.Kind.MIN,
                    "MaxAggFunction", AggregateSpec.Kind.MAX);

    private AggregateTranslator() {}

    /**
     * Returns empty unless every call can be pushed.
     *
     * @param results the partial result types; the calls derived from AVG report a wrong type
     */
    static Optional<List<AggregateSpec>> translate(
            List<AggregateExpression> calls, List<LogicalType> results, TableMapping table) {
        List<AggregateSpec> aggregates = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            translate(calls.get(i), results.get(i).getTypeRoot(), table).ifPresent(aggregates::add);
        }
        return Optional.of(aggregates).filter(all -> all.size() == calls.size());
    }

    private static Optional<AggregateSpec> translate(
            AggregateExpression call, LogicalTypeRoot result, TableMapping table) {
        Class<?> function = call.getFunctionDefinition().getClass();
        AggregateSpec.Kind kind =
                function.getName().startsWith(BUILT_IN)
                        ? KINDS.get(function.getName().substring(BUILT_IN.length()).split("\\$")[0])
                        : null;
        if (kind == null
                || call.isDistinct()
                || call.getFilterExpression().isPresent()
                || call.getArgs().size() > 1) {
            return Optional.empty();
        }

        if (call.getArgs().isEmpty()) {
            return Optional.of(new AggregateSpec(AggregateSpec.Kind.COUNT_ROWS, -1, result));
        }
        int column = table.getRowType().getFieldIndex(call.getArgs().get(0).getName());
        if (table.hasTime() && column == table.getTimeIndex()) {
            return toTimeAggregate(kind, table.getTimeCodec())
                    .map(timeKind -> new AggregateSpec(timeKind, column, result));
        }
        return table.findMeasurement(column)
                .filter(value -> isExact(kind, value.getType(), result))
                .map(value -> new AggregateSpec(kind, column, result));
    }

    private static Optional<AggregateSpec.Kind> toTimeAggregate(
            AggregateSpec.Kind kind, TimeCodec time) {
        if (kind == AggregateSpec.Kind.COUNT) {
            return Optional.of(AggregateSpec.Kind.COUNT_ROWS);
        }
        if (!time.preservesOrder()
                || (kind != AggregateSpec.Kind.MIN && kind != AggregateSpec.Kind.MAX)) {
            return Optional.empty();
        }
        return Optional.of(
                kind == AggregateSpec.Kind.MIN
                        ? AggregateSpec.Kind.FIRST_TIME
                        : AggregateSpec.Kind.LAST_TIME);
    }

    private static boolean isExact(
            AggregateSpec.Kind kind, LogicalType input, LogicalTypeRoot result) {
        boolean number =
                input.isAnyOf(
                        LogicalTypeFamily.INTEGER_NUMERIC, LogicalTypeFamily.APPROXIMATE_NUMERIC);
        switch (kind) {
            case COUNT:
                return true;
            case MIN:
            case MAX:
                return number;
            case SUM:
            case SUM_OR_ZERO:
                // Flink sums a FLOAT as a float, and IoTDB as a double.
                return number
                        && result != LogicalTypeRoot.FLOAT
                        && result != LogicalTypeRoot.DECIMAL;
            default:
                return false;
        }
    }
}
