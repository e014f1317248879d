package dev.sluice.iotdb;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.iotdb.schema.TableMapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rejects a sink table whose declaration conflicts with IoTDB's row identity. */
final class SinkMappingValidator {

    private SinkMappingValidator() {}

    static void validate(TableDefinition definition, TableMapping mapping) {
        boolean useProcessingTime = definition.getOptions().get(IoTDBOptions.USE_PROCESSING_TIME);
        if (useProcessingTime) {
            definition
                    .getOptions()
                    .checkMutuallyExclusive(
                            IoTDBOptions.TIME_COLUMN, IoTDBOptions.USE_PROCESSING_TIME);
        } else if (mapping.hasTime()) {
            validatePrimaryKey(definition, mapping);
        } else {
            requireNoWatermark(definition);
        }
    }

    /** Only rows with their own time can collide: processing time is unique within a device. */
    private static void validatePrimaryKey(TableDefinition definition, TableMapping mapping) {
        List<String> extraColumns = new ArrayList<>(definition.getPrimaryKey());
        extraColumns.removeAll(mapping.getKeyNames());
        if (extraColumns.isEmpty()) {
            return;
        }
        String fix =
                DeviceLayoutParser.isTreeModel(definition)
                        ? "Make each a level of 'path', as in root.plant.{"
                                + extraColumns.get(0)
                                + "}"
                        : "List them in 'tag-columns', as strings or integers";
        throw new InvalidOptionException(
                String.format(
                        "IoTDB identifies a row by %s, so rows that differ only in the primary key columns %s"
                                + " would overwrite each other. %s, or remove them from the primary key.",
                        mapping.getKeyNames(), extraColumns, fix));
    }

    private static void requireNoWatermark(TableDefinition definition) {
        Optional<String> rowtimeColumn = definition.getRowtimeColumn();
        if (rowtimeColumn.isPresent()) {
            throw new InvalidOptionException(
                    String.format(
                            "The table declares a WATERMARK for column '%s' but no 'time-column', so the time"
                                    + " to store is ambiguous. Set 'time-column' to the physical column with the"
                                    + " event time, or set 'sink.use-processing-time' = 'true' to store the time of writing.",
                            rowtimeColumn.get()));
        }
    }
}
