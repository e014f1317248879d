package dev.sluice.druid.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.table.ColumnPredicate;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.source.DruidSourceConfig;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Translates conditions to Druid filters that match a superset of their rows. Flink reapplies them,
 * since Druid compares by the stored type, which may differ from the declared one.
 */
final class ValueFilterTranslator {
    /** Druid rounds the bounds of a range to doubles, even for a column of longs. */
    private static final double EXACT_AS_DOUBLE = 0x1p53;

    private final DruidSourceConfig config;

    ValueFilterTranslator(DruidSourceConfig config) {
        this.config = config;
    }

    Optional<JsonNode> translateAll(List<ResolvedExpression> conditions) {
        return joinFilters(
                "and",
                conditions.stream()
                        .flatMap(condition -> translateCondition(condition).stream())
                        .collect(Collectors.toList()));
    }

    private Optional<JsonNode> translateCondition(ResolvedExpression condition) {

        List<ResolvedExpression> operands = condition.getResolvedChildren();
        if (ColumnPredicate.isCall(condition, BuiltInFunctionDefinitions.AND)) {
            return translateAll(operands);
        }
        if (ColumnPredicate.isCall(condition, BuiltInFunctionDefinitions.OR)) {
            List<JsonNode> filters =
                    operands.stream()
                            .flatMap(operand -> translateCondition(operand).stream())
                            .collect(Collectors.toList());
            return filters.size() == operands.size()
                    ? joinFilters("or", filters)
                    : Optional.empty();
        }
        if (ColumnPredicate.isCall(condition, BuiltInFunctionDefinitions.IS_NULL)) {
            return translateIsNull(operands.get(0));
        }
        if (ColumnPredicate.isCall(condition, BuiltInFunctionDefinitions.IS_NOT_NULL)) {
            return operands.get(0) instanceof FieldReferenceExpression
                            && getType(operands.get(0)).is(LogicalTypeFamily.NUMERIC)
                    ? translateIsNull(operands.get(0))
                            .map(filter -> JsonMappers.createTyped("not").set("field", filter))
                    : Optional.empty();
        }
        return ColumnPredicate.parse(condition)
                .filter(predicate -> !config.isTimeColumn(predicate.getColumnName()))
                .flatMap(ValueFilterTranslator::translateCondition);
    }

    private Optional<JsonNode> translateIsNull(ResolvedExpression operand) {
        if (!(operand instanceof FieldReferenceExpression)
                || !getType(operand).getChildren().isEmpty()) {
            return Optional.empty();
        }
        String column = ((FieldReferenceExpression) operand).getName();
        return config.isTimeColumn(column)
                ? Optional.empty()
                : Optional.of(JsonMappers.createTyped("null").put("column", column));
    }

    private static Optional<JsonNode> translateCondition(ColumnPredicate predicate) {
        LogicalType type = predicate.getColumnType();
        String column = predicate.getColumnName();
        if (type.is(LogicalTypeRoot.VARCHAR)
                && predicate.getOperator() == ColumnPredicate.Operator.EQUAL) {
            // A nested value is read as its JSON text, which Druid would not match.
            return predicate
                    .getLiteral(String.class)
                    .filter(text -> !text.startsWith("{") && !text.startsWith("["))
                    .map(text ->
                            JsonMappers.createTyped("equals")
                                    .put("column", column)
                                    .put("matchValueType", "STRING")
                                    .put("matchValue", text));
        }
        Number number = predicate.getLiteral(Number.class).orElse(null);
        if (number == null || predicate.getOperator() == ColumnPredicate.Operator.NOT_EQUAL) {
            return Optional.empty();
        }
        ObjectNode range = JsonMappers.createTyped("range").put("column", column);
        if (type.is(LogicalTypeFamily.INTEGER_NUMERIC)
                && predicate.isLiteralOfType(LogicalTypeFamily.INTEGER_NUMERIC)
                && Math.abs(number.doubleValue()) < EXACT_AS_DOUBLE) {
            range.put("matchValueType", "LONG")
                    .put("lower", number.longValue())
                    .put("upper", number.longValue());
        } else if (type.isAnyOf(
                        LogicalTypeFamily.INTEGER_NUMERIC, LogicalTypeFamily.APPROXIMATE_NUMERIC)
                && Math.abs(number.floatValue()) < Float.MAX_VALUE) {
            // Widened, since either side may round to a float.
            range.put("matchValueType", "DOUBLE")
                    .put("lower", (double) Math.nextDown(number.floatValue()))
                    .put("upper", (double) Math.nextUp(number.floatValue()));
        } else {
            return Optional.empty();
        }
        if (predicate.getOperator().allowsLess()) {
            range.remove("lower");
        }
        if (predicate.getOperator().allowsGreater()) {
            range.remove("upper");
        }
        return Optional.of(range);
    }

    private static LogicalType getType(ResolvedExpression expression) {
        return expression.getOutputDataType().getLogicalType();
    }

    private static Optional<JsonNode> joinFilters(String operator, List<JsonNode> filters) {
        if (filters.size() < 2) {
            return filters.stream().findAny();
        }
        ObjectNode joined = JsonMappers.createTyped(operator);
        joined.putArray("fields").addAll(filters);
        return Optional.of(joined);
    }
}
