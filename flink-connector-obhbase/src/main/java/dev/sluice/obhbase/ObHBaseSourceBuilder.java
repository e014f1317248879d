package dev.sluice.obhbase;

import dev.sluice.common.RowMapper;
import dev.sluice.common.SourceBuilder;
import dev.sluice.common.config.ListParser;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.converter.ResultConverter;
import dev.sluice.obhbase.schema.TableLayout;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * Builds an {@link ObHBaseSource}. For example:
 *
 * <pre>{@code
 * ObHBaseSource.builder()
 *         .odpAddress("proxy:2885").database("test").username("app@test#local")
 *         .table("sales").rowKey("{id}")
 *         .column("id", Long.class).column("f:total", Double.class)
 *         .build(row -> row.get("f:total", Double.class), Types.DOUBLE);
 * }</pre>
 *
 * <p>A column's name is its qualifier, or {@code family:qualifier}.
 */
@PublicEvolving
public final class ObHBaseSourceBuilder extends SourceBuilder<ObHBaseSourceBuilder>
        implements TableSettings<ObHBaseSourceBuilder> {

    ObHBaseSourceBuilder() {}

    /** Sets the inclusive start key, as text with escapes such as {@code \x00}. */
    public ObHBaseSourceBuilder startKey(String key) {
        return set(ObHBaseOptions.SCAN_START_KEY, key);
    }

    /** Sets the exclusive stop key. */
    public ObHBaseSourceBuilder stopKey(String key) {
        return set(ObHBaseOptions.SCAN_STOP_KEY, key);
    }

    /** Divides the scan into parallel splits at these row keys. */
    public ObHBaseSourceBuilder splitKeys(String... keys) {
        return set(ObHBaseOptions.SCAN_SPLIT_KEYS, ListParser.join(keys));
    }

    /** Builds the source, or throws an {@link IllegalArgumentException} for an invalid setting. */
    public <T> ObHBaseSource<T> build(RowMapper<T> mapper, TypeInformation<T> type) {
        TableDefinition table = createTableDefinition(ObHBaseOptions.ALL);
        SourceConfigParser parser =
                SourceConfigParser.parse(table, ConnectionConfigParser.parse(table.getOptions()));
        TableLayout layout = parser.getLayout();
        return parser.createSource(
                new ResultConverter(layout, layout.getColumnIndexes(), false),
                List.of(KeyRange.ALL),
                FromRowDataConverter.forMapper(layout.getRowType(), mapper),
                type);
    }

    @Override
    protected Map<String, String> getUnknownOptionHints() {
        return DataXHints.BY_KEY;
    }

    @Override
    protected ObHBaseSourceBuilder self() {
        return this;
    }
}
