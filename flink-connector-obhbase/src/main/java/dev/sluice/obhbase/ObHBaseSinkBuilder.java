package dev.sluice.obhbase;

import dev.sluice.common.Getter;
import dev.sluice.common.SinkBuilder;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.obhbase.converter.MutationConverter.NullAction;
import dev.sluice.obhbase.sink.ShuffleMode;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Builds an {@link ObHBaseSink}. For example:
 *
 * <pre>{@code
 * ObHBaseSink.<Order>builder()
 *         .odpAddress("proxy:2885").database("test").username("app@test#local")
 *         .table("sales").rowKey("{id}")
 *         .column("id", Long.class, Order::id)
 *         .column("f:total", Double.class, Order::total)
 *         .build();
 * }</pre>
 *
 * <p>A column's name is its qualifier, or {@code family:qualifier}.
 *
 * @param <T> the type of the stream elements
 */
@PublicEvolving
public final class ObHBaseSinkBuilder<T> extends SinkBuilder<T, ObHBaseSinkBuilder<T>>
        implements TableSettings<ObHBaseSinkBuilder<T>> {
    private @Nullable Getter<T, RowKind> kindGetter;

    ObHBaseSinkBuilder() {}

    /**
     * Makes the input a changelog. DELETE and UPDATE_BEFORE delete a row, and need only its key.
     */
    public ObHBaseSinkBuilder<T> changelog(Getter<T, RowKind> kindGetter) {
        this.kindGetter = kindGetter;
        return this;
    }

    /** Sets how NULL values are written. */
    public ObHBaseSinkBuilder<T> nullMode(NullMode mode) {
        return set(ObHBaseOptions.NULL_MODE, mode);
    }

    /** Selects the cells that a delete removes. The default is {@link DeleteScope#COLUMNS}. */
    public ObHBaseSinkBuilder<T> deleteScope(DeleteScope scope) {
        return set(ObHBaseOptions.DELETE_SCOPE, scope);
    }

    /** Sets one version for all cells. */
    public ObHBaseSinkBuilder<T> version(long version) {
        return set(ObHBaseOptions.VERSION, version);
    }

    /** Builds the sink, or throws an {@link IllegalArgumentException} for an invalid setting. */
    public ObHBaseSink<T> build() {
        TableDefinition table = createTableDefinition(ObHBaseOptions.ALL);
        SinkConfigParser parser =
                SinkConfigParser.parse(table, ConnectionConfigParser.parse(table.getOptions()));
        NullAction flatDefault = kindGetter == null ? NullAction.SKIP : NullAction.DELETE;
        return parser.createSink(
                createRowConverter(kindGetter),
                parser.createConverter(flatDefault, column -> true, null, -1),
                ShuffleMode.ALWAYS);
    }

    @Override
    protected Map<String, String> getUnknownOptionHints() {
        return DataXHints.BY_KEY;
    }

    @Override
    protected ObHBaseSinkBuilder<T> self() {
        return this;
    }
}
