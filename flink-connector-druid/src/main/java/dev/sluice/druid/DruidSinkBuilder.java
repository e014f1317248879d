package dev.sluice.druid;

import dev.sluice.common.SinkBuilder;
import dev.sluice.common.config.ListParser;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.connector.base.DeliveryGuarantee;

/**
 * Builds a {@link DruidSink}. A URL, a datasource and the columns are required.
 *
 * <pre>{@code
 * DruidSink.<Edit>builder()
 *         .url("localhost:8888")
 *         .datasource("edits")
 *         .column("ts", Instant.class, edit -> edit.time)
 *         .timeColumn("ts")
 *         .build();
 * }</pre>
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class DruidSinkBuilder<T> extends SinkBuilder<T, DruidSinkBuilder<T>> {
    private boolean overwrite;

    DruidSinkBuilder() {}

    /** Sets the address of the Router, or those of the Overlords. */
    public DruidSinkBuilder<T> url(String... addresses) {
        return set(DruidOptions.URL, ListParser.join(addresses));
    }

    /** Sets the datasource name, or a template such as <code>events_{tenant}</code>. */
    public DruidSinkBuilder<T> datasource(String template) {
        return set(DruidOptions.DATASOURCE, template);
    }

    /** Sets the column that becomes {@code __time}. Default: processing time. */
    public DruidSinkBuilder<T> timeColumn(String column) {
        return set(DruidOptions.TIME_COLUMN, column);
    }

    /** Sets the bearer token. */
    public DruidSinkBuilder<T> token(String token) {
        return set(DruidOptions.TOKEN, token);
    }

    /** Sets the segment granularity, such as {@code hour}. Default: {@code day}. */
    public DruidSinkBuilder<T> segmentGranularity(String granularity) {
        return set(DruidOptions.SEGMENT_GRANULARITY, granularity);
    }

    /** Sets the granularity to which timestamps are truncated. Default: {@code none}. */
    public DruidSinkBuilder<T> queryGranularity(String granularity) {
        return set(DruidOptions.QUERY_GRANULARITY, granularity);
    }

    /** Enables rollup, with metrics such as {@code edits=count} and {@code added=sum(added)}. */
    public DruidSinkBuilder<T> rollup(String... metrics) {
        return set(DruidOptions.ROLLUP_METRICS, ListParser.join(metrics));
    }

    /** Sets exactly-once, the default, or at-least-once delivery. */
    public DruidSinkBuilder<T> deliveryGuarantee(DeliveryGuarantee guarantee) {
        return set(DruidOptions.DELIVERY_GUARANTEE, guarantee);
    }

    /** Stages rows as files in a directory that Druid can read. */
    public DruidSinkBuilder<T> stagingPath(String path) {
        return set(DruidOptions.STAGING_PATH, path);
    }

    /** Builds the segments in Flink, and writes them to Druid's deep storage. */
    public DruidSinkBuilder<T> deepStoragePath(String path) {
        return set(DruidOptions.DEEP_STORAGE_PATH, path);
    }

    /** Replaces each interval that the job writes to. Requires a staging path and batch mode. */
    public DruidSinkBuilder<T> overwrite() {
        overwrite = true;
        return this;
    }

    /** Allows a write to change the type of an existing column. */
    public DruidSinkBuilder<T> allowTypeChange() {
        return set(DruidOptions.ALLOW_TYPE_CHANGE, true);
    }

    /** Builds the sink, or throws {@link IllegalArgumentException} for an invalid option. */
    public DruidSink<T> build() {
        return new DruidSink<>(
                SinkConfigParser.parse(createTableDefinition(DruidOptions.ALL), overwrite),
                createRowConverter(null));
    }

    @Override
    protected DruidSinkBuilder<T> self() {
        return this;
    }
}
