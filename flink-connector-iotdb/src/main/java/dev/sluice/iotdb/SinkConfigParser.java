package dev.sluice.iotdb;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.writer.WriterConfig;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableMapping;
import dev.sluice.iotdb.schema.TreeModelLayout;
import dev.sluice.iotdb.sink.IoTDBSinkConfig;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.MemorySize;
import org.jspecify.annotations.Nullable;

/** Parses and validates the sink options. */
@Internal
public final class SinkConfigParser {
    private static final MemorySize MAX_UNFLUSHED_SIZE = MemorySize.parse("1 tb");

    private final OptionReader options;
    private final IoTDBConnectionConfig connection;
    private final TableMapping table;
    private final WriterConfig writerConfig;
    private final long maxUnflushedBytes;
    private final boolean aligned;
    private final boolean allowRounding;
    private final boolean followLeaders;

    public SinkConfigParser(TableDefinition definition) {
        this.options = definition.getOptions();
        this.connection = ConnectionConfigParser.parse(definition);
        this.table = TableMappingParser.parse(definition);
        SinkMappingValidator.validate(definition, table);
        this.writerConfig =
                new WriterConfig(
                        options,
                        IoTDBOptions.MAX_ROWS,
                        IoTDBOptions.MAX_SIZE,
                        IoTDBOptions.INTERVAL,
                        IoTDBOptions.CONCURRENCY);
        this.maxUnflushedBytes =
                options.get(IoTDBOptions.DURABILITY) == IoTDBOptions.Durability.FLUSHED
                        ? options.getBytesAtMost(
                                IoTDBOptions.MAX_UNFLUSHED_SIZE, MAX_UNFLUSHED_SIZE)
                        : IoTDBSinkConfig.NEVER_FLUSH;
        if (!table.hasTime()) {
            options.checkNotSet(IoTDBOptions.NULL_MODE, "with 'time-column'");
        }
        this.aligned = options.get(IoTDBOptions.ALIGNED);
        this.allowRounding = options.get(IoTDBOptions.ALLOW_ROUNDING);
        this.followLeaders = options.get(IoTDBOptions.FOLLOW_LEADERS);
    }

    /** Returns the columns that identify a row. Rejects a table without a time column. */
    public List<String> getUpsertKey() {
        if (!table.hasTime()) {
            throw new InvalidOptionException(
                    "Updates and deletes need 'time-column', since IoTDB identifies a row by its device and time.");
        }
        return table.getKeyNames();
    }

    /**
     * Creates the sink.
     *
     * @param defaultNullMode applies without 'null-mode'; if null, the row kind decides
     * @param keyed whether the rows of a key must be written in order
     * @param isTargetColumn whether the statement writes a column
     */
    public <T> IoTDBSink<T> createSink(
            ToRowDataConverter<T> converter,
            IoTDBOptions.@Nullable NullMode defaultNullMode,
            boolean keyed,
            IntPredicate isTargetColumn) {
        for (String key : table.getKeyNames()) {
            if (table.getLayout() instanceof TreeModelLayout
                    && !isTargetColumn.test(table.getRowType().getFieldIndex(key))) {
                throw new InvalidOptionException(
                        "The INSERT must list column '" + key + "', which identifies the row.");
            }
        }
        TableMapping target = table.retainMeasurements(isTargetColumn);
        if (target.getMeasurements().stream()
                .allMatch(value -> value.getRole() == Measurement.Role.ATTRIBUTE)) {
            throw new InvalidOptionException(
                    "The INSERT lists no measurement, and IoTDB stores no row without one.");
        }
        IoTDBOptions.NullMode nullMode =
                options.find(IoTDBOptions.NULL_MODE).orElse(defaultNullMode);
        IoTDBSinkConfig config =
                new IoTDBSinkConfig(
                        connection,
                        target,
                        aligned,
                        allowRounding,
                        followLeaders,
                        maxUnflushedBytes,
                        nullMode == IoTDBOptions.NullMode.DELETE,
                        nullMode != IoTDBOptions.NullMode.SKIP);
        return new IoTDBSink<>(config, writerConfig, converter, keyed || !table.hasTime());
    }
}
