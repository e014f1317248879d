package dev.sluice.druid.table;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.common.table.ColumnPredicate;
import dev.sluice.common.table.TimePredicate;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.schema.TimeColumn;
import dev.sluice.druid.source.DruidSourceConfig;
import java.util.Optional;
import org.apache.flink.table.expressions.ResolvedExpression;

/** Translates conditions on the time column to the interval to scan. */
final class TimeFilterTranslator {
    private final DruidSourceConfig config;

    TimeFilterTranslator(DruidSourceConfig config) {
        this.config = config;
    }

    /** Returns an interval that contains every row that matches {@code condition}. */
    Interval toInterval(ResolvedExpression condition) {
        InstantRange range =
                parsePredicate(condition).map(TimePredicate::getRange).orElse(InstantRange.ALL);
        return new Interval(
                Interval.ceilToMillis(range.getLowerBound()),
                range.hasUpperBound()
                        ? Interval.ceilToMillis(range.getUpperBound().plusNanos(1))
                        : Interval.ETERNITY.getEnd());
    }

    /** Returns whether every row in the interval also matches {@code condition}. */
    boolean isExact(ResolvedExpression condition) {
        return parsePredicate(condition).filter(TimePredicate::isExact).isPresent();
    }

    private Optional<TimePredicate> parsePredicate(ResolvedExpression condition) {
        TimeColumn column = config.getTimeColumn();
        return column == null
                ? Optional.empty()
                : ColumnPredicate.parse(condition)
                        .filter(predicate -> config.isTimeColumn(predicate.getColumnName()))
                        .flatMap(
                                predicate -> TimePredicate.parse(predicate, column.getConverter()));
    }
}
