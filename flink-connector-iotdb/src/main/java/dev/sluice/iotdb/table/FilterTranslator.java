package dev.sluice.iotdb.table;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.converter.EpochTimeConverter;
import dev.sluice.common.converter.InstantRange;
import dev.sluice.common.table.ColumnPredicate;
import dev.sluice.common.table.TimePredicate;
import dev.sluice.iotdb.query.RowFilter;
import dev.sluice.iotdb.schema.TableMapping;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/**
 * Translates the planner's filters into a {@link RowFilter}. Flink evaluates inexact ones again.
 */
final class FilterTranslator {
    private static final Pattern LIKE_PREFIX = Pattern.compile("[^%_\\\\]*");

    private static final Duration TRANSITION_MARGIN = Duration.ofDays(1);

    private enum Outcome {
        NOT_PUSHED,
        NARROWS,
        EXACT
    }

    private final TableMapping table;
    private final boolean pushValues;
    private final List<ResolvedExpression> accepted = new ArrayList<>();
    private final List<ResolvedExpression> remaining = new ArrayList<>();
    private final List<ResolvedExpression> exactEqualities = new ArrayList<>();
    private RowFilter filter;

    FilterTranslator(TableMapping table, RowFilter filter, boolean pushValues) {
        this.table = table;
        this.filter = filter;
        this.pushValues = pushValues;
    }

    void addFilter(ResolvedExpression expression) {
        List<ColumnPredicate> alternatives = ColumnPredicate.parseDisjuncts(expression);
        Outcome outcome = pushPredicates(alternatives);
        if (outcome == Outcome.EXACT
                && alternatives.get(0).getOperator() == ColumnPredicate.Operator.EQUAL
                && alternatives.size() == 1) {
            exactEqualities.add(expression);
        }
        if (outcome != Outcome.NOT_PUSHED) {
            accepted.add(expression);
        }
        if (outcome != Outcome.EXACT) {
            remaining.add(expression);
        }
    }

    /**
     * Leaves the equalities to Flink as well if the filter names a single device. A lookup join may
     * then have no other key, and Flink rejects a join without one. It derives constant keys only
     * from remaining filters, and does not say whether it is planning a lookup or a scan.
     */
    void retainConstantLookupKeys() {
        boolean singleDevice =
                IntStream.range(0, table.getLayout().getKeyColumns().size())
                        .allMatch(key ->
                                filter.findKeyValues(key)
                                        .filter(values -> values.size() == 1)
                                        .isPresent());
        if (singleDevice) {
            remaining.addAll(exactEqualities);
        }
    }

    RowFilter getFilter() {
        return filter;
    }

    SupportsFilterPushDown.Result getResult() {
        return SupportsFilterPushDown.Result.of(accepted, remaining);
    }

    private Outcome pushPredicates(List<ColumnPredicate> alternatives) {
        // The tree model drops every row when one side of an OR names a series that is missing.
        if (alternatives.stream().map(ColumnPredicate::getColumnName).distinct().count() != 1) {
            return Outcome.NOT_PUSHED;
        }
        int column = table.getRowType().getFieldIndex(alternatives.get(0).getColumnName());
        if (column < 0) {
            return Outcome.NOT_PUSHED;
        }
        if (column == table.getTimeIndex()) {
            return pushTime(alternatives);
        }
        if (table.getKeyIndex(column) >= 0) {
            return pushKey(column, alternatives);
        }
        Optional<String> condition =
                table.findMeasurement(column)
                        .filter(value -> pushValues)
                        .flatMap(value ->
                                ValueFilterTranslator.translateDisjuncts(alternatives, value));
        condition.ifPresent(sql -> filter = filter.withValueCondition(sql));
        return condition.isPresent() ? Outcome.NARROWS : Outcome.NOT_PUSHED;
    }

    private Outcome pushKey(int column, List<ColumnPredicate> alternatives) {
        int key = table.getKeyIndex(column);
        boolean isText =
                table.getRowType().getTypeAt(column).is(LogicalTypeFamily.CHARACTER_STRING);
        Set<String> values = new HashSet<>();
        for (ColumnPredicate comparison : alternatives) {
            if (!comparison.isLiteralOfType(
                    isText
                            ? LogicalTypeFamily.CHARACTER_STRING
                            : LogicalTypeFamily.INTEGER_NUMERIC)) {
                return Outcome.NOT_PUSHED;
            }
            String value =
                    isText
                            ? comparison.getLiteral(String.class).orElseThrow()
                            : comparison.getLiteral(Number.class).orElseThrow().toString();
            if (comparison.getOperator() == ColumnPredicate.Operator.LIKE
                    && alternatives.size() == 1) {
                filter =
                        filter.withKeyPrefix(
                                key,
                                LIKE_PREFIX
                                        .matcher(value)
                                        .results()
                                        .findFirst()
                                        .orElseThrow()
                                        .group());
                return Outcome.NARROWS;
            }
            if (comparison.getOperator() != ColumnPredicate.Operator.EQUAL) {
                return Outcome.NOT_PUSHED;
            }
            values.add(value);
        }
        filter = filter.withKeyIn(key, values);
        return Outcome.EXACT;
    }

    private Outcome pushTime(List<ColumnPredicate> alternatives) {
        boolean exact = alternatives.size() == 1;
        InstantRange range = null;
        for (ColumnPredicate comparison : alternatives) {
            TimePredicate predicate = parseTimePredicate(comparison).orElse(null);
            if (predicate == null) {
                return Outcome.NOT_PUSHED;
            }
            exact &= predicate.isExact() && !isNearOffsetTransition(comparison);
            range = range == null ? predicate.getRange() : range.span(predicate.getRange());
        }
        filter = filter.withTimeBounds(requireNonNull(range));
        return exact ? Outcome.EXACT : Outcome.NARROWS;
    }

    private Optional<TimePredicate> parseTimePredicate(ColumnPredicate comparison) {
        EpochTimeConverter converter = table.getTimeCodec().getConverter();
        return converter.getType() == LogicalTypeRoot.BIGINT
                        || comparison.isLiteralOfType(converter.getType())
                ? TimePredicate.parse(comparison, converter)
                : Optional.empty();
    }

    /** Flink also evaluates such a filter, and savepoints depend on that operator. */
    private boolean isNearOffsetTransition(ColumnPredicate comparison) {
        if (!table.getTimeCodec().isLocal()) {
            return false;
        }
        ZoneId zone = table.getTimeCodec().getConverter().getZone();
        Instant time =
                comparison.getLiteral(LocalDateTime.class).orElseThrow().atZone(zone).toInstant();
        ZoneOffsetTransition transition =
                zone.getRules().nextTransition(time.minus(TRANSITION_MARGIN));
        return transition != null && transition.getInstant().isBefore(time.plus(TRANSITION_MARGIN));
    }
}
