package dev.sluice.common.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** A filter that compares a column with a literal, normalized to have the column on the left. */
@Internal
public final class ColumnPredicate {

    /** The operators, with the column on the left. */
    public enum Operator {
        EQUAL("="),
        NOT_EQUAL("!="),
        LESS("<"),
        LESS_OR_EQUAL("<="),
        GREATER(">"),
        GREATER_OR_EQUAL(">="),
        LIKE("LIKE"),
        NOT_NULL("IS NOT NULL");

        private final String sql;

        Operator(String sql) {
            this.sql = sql;
        }

        public String getSql() {
            return sql;
        }

        public boolean allowsLess() {
            return this == LESS || this == LESS_OR_EQUAL || this == NOT_EQUAL;
        }

        public boolean allowsGreater() {
            return this == GREATER || this == GREATER_OR_EQUAL || this == NOT_EQUAL;
        }

        public boolean isStrict() {
            return this == LESS || this == GREATER;
        }
    }

    private static final Map<FunctionDefinition, List<Operator>> AS_WRITTEN_AND_MIRRORED =
            Map.of(
                    BuiltInFunctionDefinitions.EQUALS, List.of(Operator.EQUAL, Operator.EQUAL),
                    BuiltInFunctionDefinitions.NOT_EQUALS,
                            List.of(Operator.NOT_EQUAL, Operator.NOT_EQUAL),
                    BuiltInFunctionDefinitions.LESS_THAN, List.of(Operator.LESS, Operator.GREATER),
                    BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL,
                            List.of(Operator.LESS_OR_EQUAL, Operator.GREATER_OR_EQUAL),
                    BuiltInFunctionDefinitions.GREATER_THAN,
                            List.of(Operator.GREATER, Operator.LESS),
                    BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL,
                            List.of(Operator.GREATER_OR_EQUAL, Operator.LESS_OR_EQUAL),
                    BuiltInFunctionDefinitions.LIKE, List.of(Operator.LIKE));

    private final FieldReferenceExpression column;
    private final Operator operator;
    private final ValueLiteralExpression literal;

    private ColumnPredicate(
            FieldReferenceExpression column, Operator operator, ValueLiteralExpression literal) {
        this.column = column;
        this.operator = operator;
        this.literal = literal;
    }

    /** A bare boolean column, its negation and {@code IS NOT NULL} get the literal TRUE. */
    public static Optional<ColumnPredicate> parse(ResolvedExpression filter) {
        List<ResolvedExpression> operands = filter.getResolvedChildren();
        ValueLiteralExpression trueLiteral = new ValueLiteralExpression(true);
        if (!(filter instanceof CallExpression)) {
            return parseOperands(filter, Operator.EQUAL, trueLiteral);
        }
        if (isCall(filter, BuiltInFunctionDefinitions.NOT)) {
            return parseOperands(operands.get(0), Operator.NOT_EQUAL, trueLiteral);
        }
        if (isCall(filter, BuiltInFunctionDefinitions.IS_NOT_NULL)) {
            return parseOperands(operands.get(0), Operator.NOT_NULL, trueLiteral);
        }
        List<Operator> operators =
                AS_WRITTEN_AND_MIRRORED.getOrDefault(
                        ((CallExpression) filter).getFunctionDefinition(), List.of());
        Optional<ColumnPredicate> predicate = Optional.empty();
        for (int side = 0;
                side < operators.size() && operands.size() == 2 && predicate.isEmpty();
                side++) {
            predicate =
                    parseOperands(operands.get(side), operators.get(side), operands.get(1 - side));
        }
        return predicate;
    }

    /**
     * Returns the operands of an OR, or the single predicate; empty if any operand is no predicate.
     */
    public static List<ColumnPredicate> parseDisjuncts(ResolvedExpression filter) {
        if (!isCall(filter, BuiltInFunctionDefinitions.OR)) {
            return parse(filter).map(List::of).orElse(List.of());
        }
        List<ColumnPredicate> disjuncts = new ArrayList<>();
        for (ResolvedExpression operand : filter.getResolvedChildren()) {
            if (!disjuncts.addAll(parseDisjuncts(operand))) {
                return List.of();
            }
        }
        return List.copyOf(disjuncts);
    }

    public static boolean isCall(ResolvedExpression expression, FunctionDefinition function) {
        return expression instanceof CallExpression
                && ((CallExpression) expression).getFunctionDefinition().equals(function);
    }

    public String getColumnName() {
        return column.getName();
    }

    public LogicalType getColumnType() {
        return column.getOutputDataType().getLogicalType();
    }

    public Operator getOperator() {
        return operator;
    }

    /** Returns the literal, which is never NULL, if it converts to {@code type}. */
    public <V> Optional<V> getLiteral(Class<V> type) {
        return literal.getValueAs(type);
    }

    public boolean isLiteralOfType(LogicalTypeFamily family) {
        return literal.getOutputDataType().getLogicalType().is(family);
    }

    public boolean isLiteralOfType(LogicalTypeRoot root) {
        return literal.getOutputDataType().getLogicalType().is(root);
    }

    private static Optional<ColumnPredicate> parseOperands(
            ResolvedExpression left, Operator operator, ResolvedExpression right) {
        ResolvedExpression column = isWideningCast(left) ? left.getResolvedChildren().get(0) : left;
        if (!(column instanceof FieldReferenceExpression)
                || !(right instanceof ValueLiteralExpression)) {
            return Optional.empty();
        }
        ValueLiteralExpression literal = (ValueLiteralExpression) right;
        return literal.isNull()
                ? Optional.empty()
                : Optional.of(
                        new ColumnPredicate((FieldReferenceExpression) column, operator, literal));
    }

    /** The planner adds widening casts around a column, and they change no value. */
    private static boolean isWideningCast(ResolvedExpression expression) {
        if (!isCall(expression, BuiltInFunctionDefinitions.CAST)) {
            return false;
        }
        LogicalType from =
                expression.getResolvedChildren().get(0).getOutputDataType().getLogicalType();
        LogicalType to = expression.getOutputDataType().getLogicalType();
        return (from.is(LogicalTypeRoot.FLOAT) && to.is(LogicalTypeRoot.DOUBLE))
                || (from.is(LogicalTypeFamily.INTEGER_NUMERIC) && to.is(LogicalTypeRoot.BIGINT))
                || (from.isAnyOf(LogicalTypeRoot.TINYINT, LogicalTypeRoot.SMALLINT)
                        && to.is(LogicalTypeRoot.INTEGER));
    }
}
