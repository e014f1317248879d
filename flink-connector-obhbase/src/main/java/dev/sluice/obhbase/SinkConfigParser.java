package dev.sluice.obhbase;

import static dev.sluice.obhbase.ObHBaseOptions.CONCURRENCY;
import static dev.sluice.obhbase.ObHBaseOptions.DELETE_SCOPE;
import static dev.sluice.obhbase.ObHBaseOptions.INTERVAL;
import static dev.sluice.obhbase.ObHBaseOptions.MAX_ROWS;
import static dev.sluice.obhbase.ObHBaseOptions.MAX_SIZE;
import static dev.sluice.obhbase.ObHBaseOptions.NULL_MODE;
import static dev.sluice.obhbase.ObHBaseOptions.VERSION;
import static dev.sluice.obhbase.ObHBaseOptions.VERSION_COLUMN;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.ToRowDataConverter;
import dev.sluice.common.sink.writer.WriterConfig;
import dev.sluice.obhbase.client.ConnectionFactory;
import dev.sluice.obhbase.converter.MutationConverter;
import dev.sluice.obhbase.converter.MutationConverter.NullAction;
import dev.sluice.obhbase.schema.TableLayout;
import dev.sluice.obhbase.schema.VersionColumn;
import dev.sluice.obhbase.sink.ObHBaseSinkConfig;
import dev.sluice.obhbase.sink.ShuffleMode;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.jspecify.annotations.Nullable;

/** Validates the sink options, and creates the sink for SQL and for the builder. */
@Internal
public final class SinkConfigParser {
    private final OptionReader options;
    private final ConnectionFactory connectionFactory;
    private final String table;
    private final TableLayout layout;
    private final Optional<NullMode> nullMode;
    private final DeleteScope deleteScope;
    private final long constantVersion;
    private final WriterConfig writerConfig;

    SinkConfigParser(TableDefinition definition, ConnectionFactory connectionFactory) {
        TableLayoutParser layoutParser = new TableLayoutParser(definition);
        this.options = definition.getOptions();
        this.connectionFactory = connectionFactory;
        this.table = layoutParser.parseTableName();
        this.layout = layoutParser.parseLayout();
        this.nullMode = options.parse(NULL_MODE, NullMode::parse);
        this.deleteScope = options.get(DELETE_SCOPE);
        this.constantVersion = options.find(VERSION).orElse(VersionColumn.SERVER_TIME);
        if (constantVersion < 0) {
            throw options.createInvalidValueException(VERSION, "The value must be at least 0.");
        }
        this.writerConfig = new WriterConfig(options, MAX_ROWS, MAX_SIZE, INTERVAL, CONCURRENCY);
    }

    /** Also rejects invalid scan options. */
    public static SinkConfigParser parse(
            TableDefinition definition, ConnectionFactory connectionFactory) {
        SinkConfigParser parser = new SinkConfigParser(definition, connectionFactory);
        new SourceConfigParser(definition, connectionFactory);
        return parser;
    }

    public TableLayout getLayout() {
        return layout;
    }

    /** {@code flatDefault} applies to a table without ROW columns and without 'null-mode'. */
    public MutationConverter createConverter(
            NullAction flatDefault,
            IntPredicate targets,
            @Nullable VersionColumn timestamp,
            int ttlIndex) {
        if (timestamp != null) {
            for (ConfigOption<?> option : List.of(VERSION, VERSION_COLUMN)) {
                options.checkNotSet(
                        option, "without the metadata column 'timestamp', unless that is VIRTUAL");
            }
        }
        NullAction nullAction =
                nullMode.map(NullMode::getAction)
                        .orElse(layout.hasRowColumns() ? NullAction.EMPTY : flatDefault);
        return new MutationConverter(
                layout,
                targets,
                nullAction,
                deleteScope == DeleteScope.FAMILY,
                timestamp,
                constantVersion,
                ttlIndex);
    }

    public <T> ObHBaseSink<T> createSink(
            ToRowDataConverter<T> input, MutationConverter converter, ShuffleMode shuffleMode) {
        return new ObHBaseSink<>(
                new ObHBaseSinkConfig(connectionFactory, table, converter, writerConfig),
                input,
                shuffleMode);
    }
}
