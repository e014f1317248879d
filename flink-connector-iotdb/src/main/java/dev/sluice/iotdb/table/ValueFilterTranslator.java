package dev.sluice.iotdb.table;

import dev.sluice.common.table.ColumnPredicate;
import dev.sluice.common.table.ColumnPredicate.Operator;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.schema.Measurement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

/** Translates measurement predicates into SQL that accepts every row that Flink accepts. */
final class ValueFilterTranslator {
    /** The server's parser recurses once for each alternative. */
    private static final int MAX_ALTERNATIVES = 100;

    private ValueFilterTranslator() {}

    static Optional<String> translateDisjuncts(
            List<ColumnPredicate> alternatives, Measurement value) {
        StringJoiner disjunction = new StringJoiner(" OR ", "(", ")");
        for (ColumnPredicate comparison : alternatives) {
            Optional<String> condition = translatePredicate(comparison, value);
            if (condition.isEmpty() || alternatives.size() > MAX_ALTERNATIVES) {
                return Optional.empty();
            }
            disjunction.add(condition.get());
        }
        return Optional.of(disjunction.toString());
    }

    private static Optional<String> translatePredicate(
            ColumnPredicate comparison, Measurement value) {
        Operator operator = comparison.getOperator();
        String left = value.getSqlName() + " " + operator.getSql();
        boolean equality = operator == Operator.EQUAL || operator == Operator.NOT_EQUAL;
        if (operator == Operator.NOT_NULL) {
            return Optional.of(left);
        }
        switch (value.getStoredType()) {
            case BOOLEAN:
                return comparison
                        .getLiteral(Boolean.class)
                        .filter(literal -> equality)
                        .map(literal -> left + " " + literal);
            case TEXT:
            case STRING:
                // Flink and IoTDB collate text differently, so only equality is pushed.
                return comparison
                        .getLiteral(String.class)
                        .filter(literal -> equality)
                        .map(literal -> left + " " + SqlEscaper.quoteLiteral(literal));
            case INT32:
            case INT64:
                return comparison
                        .getLiteral(Number.class)
                        .filter(literal ->
                                comparison.isLiteralOfType(LogicalTypeFamily.INTEGER_NUMERIC))
                        .map(literal ->
                                formatIntegerCondition(value, operator, literal.longValue()));
            case FLOAT:
            case DOUBLE:
                return comparison
                        .getLiteral(Number.class)
                        .flatMap(literal -> formatFloatCondition(value, operator, literal));
            default:
                return Optional.empty();
        }
    }

    /**
     * IoTDB compares integers as doubles in some plans, as under a non-aligned device template.
     * From 2^53 on, distinct integers can then be equal, so the condition has to accept equality.
     */
    private static String formatIntegerCondition(
            Measurement value, Operator operator, long literal) {
        Operator pushed = operator;
        if (Math.abs((double) literal) >= 0x1p53) {
            if (operator == Operator.NOT_EQUAL) {
                return value.getSqlName() + " " + Operator.NOT_NULL.getSql();
            }
            if (operator.isStrict()) {
                pushed = operator.allowsLess() ? Operator.LESS_OR_EQUAL : Operator.GREATER_OR_EQUAL;
            }
        }
        return value.getSqlName() + " " + pushed.getSql() + " " + literal;
    }

    /**
     * Depending on the literal's type, Flink compares as float or double, and treats NaN as largest
     * or unordered. Bounds that are one float wider, and accept NaN above, cover all cases. Adding
     * zero stops the server from pruning by statistics that a NaN has corrupted.
     */
    private static Optional<String> formatFloatCondition(
            Measurement value, Operator operator, Number literal) {
        double low = Math.nextDown(literal.floatValue());
        double high = Math.nextUp(literal.floatValue());
        if (operator == Operator.NOT_EQUAL || !Double.isFinite(low) || !Double.isFinite(high)) {
            return Optional.empty();
        }
        String number = value.getSqlName() + " + 0.0";
        StringJoiner condition = new StringJoiner(" AND ");
        if (!operator.allowsLess()) {
            condition.add("(" + number + " < " + formatScientific(low) + ") = false");
        }
        if (!operator.allowsGreater()) {
            condition.add(number + " <= " + formatScientific(high));
        }
        return Optional.of(condition.toString());
    }

    private static String formatScientific(double number) {
        return String.format(Locale.ROOT, "%.17E", number);
    }
}
