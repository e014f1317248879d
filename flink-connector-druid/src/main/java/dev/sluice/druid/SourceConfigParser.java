package dev.sluice.druid;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.ScanOptions;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.druid.client.DruidConnectionConfig;
import dev.sluice.druid.converter.DatasourceTemplate;
import dev.sluice.druid.schema.DecimalMode;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.DruidType;
import dev.sluice.druid.source.DruidSourceConfig;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.RowType;

/** Parses and validates the options of a source. */
@Internal
public final class SourceConfigParser {
    private SourceConfigParser() {}

    public static DruidSourceConfig parse(TableDefinition table) {
        OptionReader options = table.getOptions();
        DruidConnectionConfig connection = ConnectionConfigParser.parse(options);
        DatasourceTemplate template = SchemaConfigParser.parseDatasource(table);
        if (!template.isFixed()) {
            throw options.createInvalidValueException(
                    DruidOptions.DATASOURCE,
                    "A source must name one datasource, without {column}.");
        }
        DruidSourceConfig config =
                new DruidSourceConfig(
                        connection,
                        template.toString(),
                        options.getIntAtLeast(DruidOptions.FETCH_SIZE, 1),
                        options.get(DruidOptions.FROM_HISTORICALS),
                        table.getRowType(),
                        SchemaConfigParser.parseTimeColumn(table),
                        table.getTimeZone(),
                        ScanOptions.getRetryPolicy(options));
        for (RowType.RowField field : table.getRowType().getFields()) {
            DruidType.fromLogicalType(field.getName(), field.getType(), DecimalMode.DOUBLE);
            if (!config.isTimeColumn(field.getName())) {
                DruidColumn.checkName(field.getName());
            }
        }
        return config;
    }
}
