package dev.sluice.it;

import dev.sluice.it.druid.DruidFixture;
import dev.sluice.it.iotdb.IoTDBFixture;
import dev.sluice.it.obhbase.ObHBaseFixture;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.source.Source;
import org.junit.jupiter.api.Named;

/**
 * Adapts a connector to the shared tests, which write and read numeric ids. Jobs on a cluster
 * instantiate it by class name, so it must be stateless and have a public constructor.
 */
public interface ConnectorFixture {

    /** A password that no log, error or plan may show. */
    String PASSWORD = "Sesame-0pens-nothing";

    /** The {@code @MethodSource} of a test that runs for each connector. */
    String METHOD_SOURCE = "dev.sluice.it.ConnectorFixture#listNamed";

    /** A method, so that a job on a cluster does not load the other connectors. */
    static List<ConnectorFixture> listAll() {
        return List.of(new IoTDBFixture(), new DruidFixture(), new ObHBaseFixture());
    }

    static List<Named<ConnectorFixture>> listNamed() {
        return listAll().stream().map(fixture -> Named.of(fixture.getName(), fixture)).toList();
    }

    /** The value of {@code 'connector'}. */
    String getName();

    /** Starts a server that accepts the credentials in {@link #getOptions}. */
    Server startServer() throws Exception;

    /** Returns the table options for {@code dataset}, with {@link #PASSWORD}. */
    Map<String, String> getOptions(String address, String dataset);

    /** The table's columns in DDL, one of which is {@code id BIGINT}. */
    String getColumns();

    /** Returns the SQL expressions that derive a row from the column {@code id}. */
    String getSqlValues();

    /** Stores the same rows as {@link #getSqlValues}. */
    Sink<Long> createSink(Map<String, String> options);

    /** Reads a few hundred ids per request, so that a fault interrupts a read in progress. */
    Source<Long, ?, ?> createSource(Map<String, String> options);

    default String formatDdl(String table, Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> ", '" + option.getKey() + "' = '" + option.getValue() + "'")
                .collect(
                        Collectors.joining(
                                "",
                                "CREATE TABLE %s (%s) WITH ('connector' = '%s'"
                                        .formatted(table, getColumns(), getName()),
                                ");\n"));
    }

    /** A running server. */
    interface Server extends AutoCloseable {
        int getPort();

        /** Creates what a dataset needs before its first write. */
        default void prepareDataset(String dataset) throws Exception {}
    }
}
