package dev.sluice.druid.sink.writer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.common.client.RetriableException;
import dev.sluice.druid.client.BrokerClient;
import dev.sluice.druid.client.DruidClient;
import dev.sluice.druid.client.DruidRequestException;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.ColumnAnalysis;
import dev.sluice.druid.sink.DruidSinkConfig;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rejects a write that would change the type of an existing column. Druid accepts any type in each
 * segment, but its SQL then derives another type for the column, and existing queries fail.
 */
final class ColumnTypeValidator {
    private static final Logger LOG = LoggerFactory.getLogger(ColumnTypeValidator.class);
    private static final String JSON_TYPE = "COMPLEX<json>";
    private static final int MAX_CACHED_DATASOURCES = 10_000;

    private final boolean enabled;

    /** The type signature that each column gets in new segments. */
    private final Map<String, String> writtenTypes = new HashMap<>();

    private final Set<String> validatedDatasources = new HashSet<>();

    ColumnTypeValidator(DruidSinkConfig config) throws IOException {
        enabled = !config.getSchemaConfig().isTypeChangeAllowed();
        JsonNode schema = JsonMappers.MAPPER.readTree(config.getSchemaConfig().getSchema());
        for (JsonNode dimension : schema.at("/dimensionsSpec/dimensions")) {
            String type = dimension.path("type").asText();
            writtenTypes.put(
                    dimension.path("name").asText(),
                    type.equals("json")
                            ? JSON_TYPE
                            : dimension.path("castToType").asText(type.toUpperCase(Locale.ROOT)));
        }
        for (JsonNode metric : schema.path("metricsSpec")) {
            writtenTypes.put(
                    metric.path("name").asText(),
                    metric.path("type").asText().startsWith("double") ? "DOUBLE" : "LONG");
        }
    }

    /** Queries Druid only the first time that it is called for {@code datasource}. */
    void validateDatasource(String datasource, DruidClient druid) throws IOException {
        if (!enabled || validatedDatasources.contains(datasource)) {
            return;
        }
        try {
            validateAt(druid.getBroker(), datasource);
        } catch (DruidRequestException e) {
            if (!e.isForbiddenOrNotFound()) {
                throw e;
            }
            validateWithoutBroker(datasource, druid);
        }
        if (validatedDatasources.size() >= MAX_CACHED_DATASOURCES) {
            validatedDatasources.clear();
        }
        validatedDatasources.add(datasource);
    }

    /** A sink's {@code url} may name only an Overlord or a Coordinator. */
    private void validateWithoutBroker(String datasource, DruidClient druid) throws IOException {
        for (URI server : druid.getCoordinator().getDataServers(datasource)) {
            try {
                validateAt(druid.getBroker().forServer(server), datasource);
            } catch (RetriableException | DruidRequestException e) {
                LOG.warn(
                        "Cannot check the column types of '{}' at {}; set 'broker-url'. {}",
                        datasource,
                        server,
                        e.getMessage());
            }
        }
    }

    private void validateAt(BrokerClient server, String datasource) throws IOException {
        List<String> conflicts = new ArrayList<>();
        for (Map.Entry<String, ColumnAnalysis> entry :
                server.findColumns(datasource, writtenTypes.keySet()).entrySet()) {
            String name = entry.getKey();
            ColumnAnalysis column = entry.getValue();
            String writtenType = writtenTypes.getOrDefault(name, "");
            // Druid reports STRING for an untyped column that has only NULLs.
            if (!isCompatible(column, writtenType)
                    && (!column.getType().equals("STRING")
                            || server.hasNonNullValue(datasource, name))) {
                conflicts.add(
                        String.format(
                                "'%s' is %s%s and would be written as %s",
                                name,
                                column.isMultiValue() ? "multi-value " : "",
                                column.getType(),
                                writtenType));
            }
        }
        if (!conflicts.isEmpty()) {
            throw new SuppressRestartsException(
                    new IOException(
                            String.format(
                                    "The write would change column types of the datasource '%s': %s."
                                            + " Write through a table that declares each column with its"
                                            + " existing type or omits it. To change the types"
                                            + " deliberately, set 'sink.allow-type-change' = 'true'.",
                                    datasource, String.join("; ", conflicts))));
        }
    }

    private static boolean isCompatible(ColumnAnalysis column, String writtenType) {
        return !column.hasSingleType()
                || column.getType().equals(writtenType)
                // Druid types a JSON column by its values, which may all be arrays.
                || (writtenType.equals(JSON_TYPE)
                        && column.getType().matches("ARRAY<(ARRAY|COMPLEX)<.*"));
    }
}
