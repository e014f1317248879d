package dev.sluice.obhbase.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.obhbase.FakeBackend;
import dev.sluice.obhbase.ObHBaseOptions;
import dev.sluice.obhbase.ObHBaseSink;
import dev.sluice.obhbase.SinkConfigParser;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The planner's calls to {@code getChangelogMode} select the shuffle, never what is written. */
class ObHBaseDynamicTableSinkTest {
    private static final LogicalType STRING = VarCharType.STRING_TYPE;
    private static final RowType ROW_TYPE =
            RowType.of(
                    new LogicalType[] {STRING, STRING, STRING, new MapType(STRING, STRING)},
                    new String[] {"k", "f:a", "g:b", "g"});
    private static final int[][] ALL_COLUMNS = {};
    private static final int[][] KEY_AND_MAP = {{0}, {3}};

    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");

    /** The argument sequences with which Flink's planners call {@code getChangelogMode}. */
    enum PlannerCalls {
        COMPILED_PLAN,
        INSERTS_UNTIL_2_0,
        INSERTS_FROM_2_1,
        UPDATES;

        List<ChangelogMode> getModes() {
            return switch (this) {
                case COMPILED_PLAN -> List.of();
                case INSERTS_UNTIL_2_0 -> List.of(ChangelogMode.insertOnly());
                case INSERTS_FROM_2_1 -> List.of(ChangelogMode.insertOnly(), ChangelogMode.all());
                case UPDATES -> List.of(ChangelogMode.all());
            };
        }
    }

    @BeforeEach
    void fillTable() throws Exception {
        backend.createTable("t", "f", "g");
        backend.putCells("t", "i f:a 1", "i g:b 2", "i g:old 3", "u f:a 1", "u g:b 2", "u g:old 3");
    }

    @ParameterizedTest
    @EnumSource
    void testRowKindDecidesWhetherNullDeletes(PlannerCalls calls) throws Exception {
        write(
                createSink(calls, false, ALL_COLUMNS),
                createRow(RowKind.INSERT, "i"),
                createRow(RowKind.UPDATE_AFTER, "u"));

        assertThat(backend.dumpCells("t", "f")).containsExactly("i a 1");
        assertThat(backend.dumpCells("t", "g"))
                .containsExactly("i b 2", "i new 4", "i old 3", "u new 4");
    }

    @ParameterizedTest
    @EnumSource
    void testInsertAddsMapEntriesBesideUnlistedColumns(PlannerCalls calls) throws Exception {
        write(createSink(calls, false, KEY_AND_MAP), createRow(RowKind.INSERT, "i"));

        assertThat(backend.dumpCells("t", "g"))
                .containsExactly("i b 2", "i new 4", "i old 3", "u b 2", "u old 3");
    }

    @ParameterizedTest
    @CsvSource({"COMPILED_PLAN, UPDATE_AFTER", "COMPILED_PLAN, DELETE", "UPDATES, UPDATE_AFTER"})
    void testMapReplacementNeverClearsUnlistedColumns(PlannerCalls calls, RowKind kind)
            throws Exception {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                write(createSink(calls, false, KEY_AND_MAP), createRow(kind, "u"))))
                .contains("MAP column 'g'", "list all columns of that family");
        assertThat(backend.dumpCells("t", "g")).contains("u b 2", "u old 3");
    }

    /** Generated operator ids depend on the shuffle, so savepoints of 0.1.0 need these results. */
    @ParameterizedTest
    @CsvSource({
        "COMPILED_PLAN,     false, true",
        "INSERTS_UNTIL_2_0, false, false",
        "INSERTS_FROM_2_1,  false, true",
        "UPDATES,           false, true",
        "COMPILED_PLAN,     true,  false",
        "UPDATES,           true,  false"
    })
    void testShuffleIsStableAcrossReleases(PlannerCalls calls, boolean bounded, boolean shuffled) {
        DataStream<RowData> input =
                SqlRunner.createEnvironment()
                        .fromData(InternalTypeInfo.of(ROW_TYPE), createRow(RowKind.INSERT, "i"))
                        .map(row -> row, InternalTypeInfo.of(ROW_TYPE))
                        .setParallelism(2);

        DataStream<RowData> output =
                createSink(calls, bounded, ALL_COLUMNS).addPreWriteTopology(input);

        assertThat(output.getId() != input.getId()).isEqualTo(shuffled);
    }

    private static ObHBaseSink<RowData> createSink(
            PlannerCalls calls, boolean bounded, int[][] targetColumns) {
        TableDefinition table =
                new TableDefinition(
                        OptionReader.of(Map.of("table-name", "t"), ObHBaseOptions.ALL),
                        ROW_TYPE,
                        List.of("k"),
                        TemplateVariables.NONE,
                        ZoneOffset.UTC);
        DynamicTableSink sink =
                new ObHBaseDynamicTableSink(
                        table, SinkConfigParser.parse(table, backend.getConnectionFactory()));
        calls.getModes().forEach(sink::getChangelogMode);
        SinkV2Provider provider =
                (SinkV2Provider)
                        sink.copy()
                                .getSinkRuntimeProvider(
                                        new SinkRuntimeProviderContext(bounded, targetColumns));
        return (ObHBaseSink<RowData>) provider.createSink();
    }

    /** Returns a row whose flat cells are NULL and whose MAP is {new=4}. */
    private static RowData createRow(RowKind kind, String key) {
        GenericRowData row = new GenericRowData(kind, ROW_TYPE.getFieldCount());
        row.setField(0, StringData.fromString(key));
        row.setField(
                3,
                new GenericMapData(
                        Map.of(StringData.fromString("new"), StringData.fromString("4"))));
        return row;
    }

    private static void write(ObHBaseSink<RowData> sink, RowData... rows) throws Exception {
        StreamExecutionEnvironment environment =
                SqlRunner.createEnvironment("parallelism.default", "1");
        environment.fromData(List.of(rows), InternalTypeInfo.of(ROW_TYPE)).sinkTo(sink);
        environment.execute();
    }
}
