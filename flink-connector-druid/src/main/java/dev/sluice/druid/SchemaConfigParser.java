package dev.sluice.druid;

import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.converter.DatasourceTemplate;
import dev.sluice.druid.schema.DecimalMode;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.TimeColumn;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Parses the options that map a table to a datasource. */
final class SchemaConfigParser {
    private SchemaConfigParser() {}

    /** Returns the column of {@code time-column}, or else the column named {@code __time}. */
    static @Nullable TimeColumn parseTimeColumn(TableDefinition table) {
        int index =
                table.getOptions().has(DruidOptions.TIME_COLUMN)
                        ? table.findColumnIndex(DruidOptions.TIME_COLUMN)
                        : table.getRowType().getFieldIndex(TimeColumn.DRUID_NAME);
        ZoneId zone = table.getTimeZone();
        try {
            return index < 0
                    ? null
                    : new TimeColumn(index, table.getRowType().getTypeAt(index), zone);
        } catch (IllegalArgumentException e) {
            throw new InvalidOptionException(
                    "Column '"
                            + table.getRowType().getFieldNames().get(index)
                            + "': "
                            + e.getMessage());
        }
    }

    static DatasourceTemplate parseDatasource(TableDefinition table) {
        table.getOptions().get(DruidOptions.DATASOURCE);
        return table.getOptions()
                .parse(
                        DruidOptions.DATASOURCE,
                        text ->
                                new DatasourceTemplate(
                                        text, table.getTemplateVariables(), table.getRowType()))
                .orElseThrow();
    }

    /** Returns all columns except {@code timeColumn}. */
    static List<DruidColumn> parseColumns(TableDefinition table, @Nullable TimeColumn timeColumn) {
        DecimalMode decimalMode = table.getOptions().get(DruidOptions.DECIMAL_AS);
        List<DruidColumn> columns = new ArrayList<>();
        for (int i = 0; i < table.getRowType().getFieldCount(); i++) {
            if (timeColumn == null || i != timeColumn.getIndex()) {
                RowType.RowField field = table.getRowType().getFields().get(i);
                columns.add(new DruidColumn(field.getName(), i, field.getType(), decimalMode));
            }
        }
        return columns;
    }

    static Granularity parseGranularity(
            OptionReader options, ConfigOption<String> option, Granularity finest) {
        String name = options.get(option).replaceAll("[ -]", "_");
        Set<Granularity> choices = EnumSet.range(finest, Granularity.YEAR);
        return choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() ->
                        options.createInvalidValueException(
                                option,
                                "Choose one of "
                                        + choices.toString().toLowerCase(Locale.ROOT)
                                        + "."));
    }

    static void checkTimeSource(TableDefinition table, @Nullable TimeColumn timeColumn) {
        boolean useProcessingTime = table.getOptions().get(DruidOptions.USE_PROCESSING_TIME);
        if (timeColumn != null && useProcessingTime) {
            throw table.getOptions()
                    .createInvalidValueException(
                            DruidOptions.USE_PROCESSING_TIME,
                            "The time already comes from column '"
                                    + table.getRowType().getFieldNames().get(timeColumn.getIndex())
                                    + "'. Remove this option, or the time column.");
        }
        if (timeColumn == null && !useProcessingTime && table.getRowtimeColumn().isPresent()) {
            throw new InvalidOptionException(
                    String.format(
                            "The table declares a WATERMARK for '%s' but no 'time-column', so the value"
                                    + " of __time is ambiguous. Set 'time-column' to the physical column"
                                    + " with the event time, or set 'sink.use-processing-time' = 'true'"
                                    + " to store the time at which each row is written.",
                            table.getRowtimeColumn().orElseThrow()));
        }
    }
}
