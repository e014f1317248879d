package dev.sluice.druid;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.RowMapper;
import dev.sluice.common.SourceBuilder;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.ListParser;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.source.DruidSourceConfig;
import dev.sluice.druid.source.ScanSpec;
import java.time.Instant;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link DruidSource}. A URL, a datasource and the columns are required.
 *
 * <pre>{@code
 * DruidSource.builder()
 *         .url("localhost:8888")
 *         .datasource("edits")
 *         .column("page", String.class)
 *         .build(row -> row.get("page", String.class), Types.STRING);
 * }</pre>
 */
@PublicEvolving
public final class DruidSourceBuilder extends SourceBuilder<DruidSourceBuilder> {
    private Interval interval = Interval.ETERNITY;
    private @Nullable JsonNode filter;

    DruidSourceBuilder() {}

    /** Sets the address of the Router. */
    public DruidSourceBuilder url(String... addresses) {
        return set(DruidOptions.URL, ListParser.join(addresses));
    }

    /** Sets the datasource name. */
    public DruidSourceBuilder datasource(String name) {
        return set(DruidOptions.DATASOURCE, name);
    }

    /** Sets the column that receives {@code __time}, if it has another name. */
    public DruidSourceBuilder timeColumn(String column) {
        return set(DruidOptions.TIME_COLUMN, column);
    }

    /** Sets the bearer token. */
    public DruidSourceBuilder token(String token) {
        return set(DruidOptions.TOKEN, token);
    }

    /** Reads only the rows from {@code from}, inclusive, to {@code until}, exclusive. */
    public DruidSourceBuilder timeRange(Instant from, Instant until) {
        if (from.isAfter(until)) {
            throw new InvalidOptionException(
                    "The time range ends at " + until + ", before its start at " + from + ".");
        }
        interval = new Interval(Interval.ceilToMillis(from), Interval.ceilToMillis(until));
        return this;
    }

    /** Reads only the rows that match a native Druid filter in JSON. */
    public DruidSourceBuilder filter(String json) {
        try {
            filter = JsonMappers.MAPPER.readTree(json);
        } catch (JsonProcessingException e) {
            throw new InvalidOptionException("The filter is not JSON: " + e.getOriginalMessage());
        }
        if (!filter.has("type")) {
            throw new InvalidOptionException(
                    "The filter must be a JSON object with a \"type\", as in Druid's native queries.");
        }
        return this;
    }

    /** Builds the source, or throws {@link IllegalArgumentException} for an invalid option. */
    public <T> DruidSource<T> build(RowMapper<T> mapper, TypeInformation<T> type) {
        DruidSourceConfig config =
                SourceConfigParser.parse(createTableDefinition(DruidOptions.ALL));
        ScanSpec scanSpec = new ScanSpec(config.getRowType(), interval, filter, Long.MAX_VALUE);
        return new DruidSource<>(
                config,
                scanSpec,
                FromRowDataConverter.forMapper(config.getRowType(), mapper),
                type);
    }

    @Override
    protected DruidSourceBuilder self() {
        return this;
    }
}
