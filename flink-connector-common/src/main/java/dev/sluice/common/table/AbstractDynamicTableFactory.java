package dev.sluice.common.table;

import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.InvalidOptionException;
import dev.sluice.common.config.OptionKeys;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.catalog.WatermarkSpec;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

/** Converts a {@code CREATE TABLE} to a {@link TableDefinition} for one connector. */
@Internal
public abstract class AbstractDynamicTableFactory
        implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    private static final ConfigOption<String> LOCAL_TIME_ZONE =
            ConfigOptions.key("table.local-time-zone").stringType().defaultValue("default");

    /**
     * Credentials and tuning. Addresses and mappings are excluded, since a plan may hold values
     * from an OPTIONS hint, and state refers to them.
     */
    private static final Pattern FORWARDED_KEY =
            Pattern.compile(
                    "(sys-)?(username|password|token)(-file)?|(connection|tls|properties)\\..+"
                            + "|sink\\.(buffer-flush\\..+|retry\\..+|concurrency|on-error|dead-letter-path|skip-commits)"
                            + "|scan\\.fetch-size|.+\\.max-retries");

    /** What a catalog's tables show in place of a secret. */
    private static final String CATALOG_SECRET = "<set by catalog>";

    private final String identifier;
    private final Map<String, String> catalogOptions;
    private final List<ConfigOption<?>> options;

    protected AbstractDynamicTableFactory(String identifier, List<ConfigOption<?>> options) {
        this(identifier, options, Map.of());
    }

    /** For a catalog's tables, which get the catalog's secrets without showing them. */
    protected AbstractDynamicTableFactory(
            String identifier, List<ConfigOption<?>> options, Map<String, String> catalogOptions) {
        this.catalogOptions = Map.copyOf(catalogOptions);
        this.identifier = identifier;
        this.options = options;
    }

    protected abstract DynamicTableSource createSource(TableDefinition table);

    protected abstract DynamicTableSink createSink(TableDefinition table);

    /** Returns the fix to suggest for each key that users bring from other tools, by that key. */
    protected Map<String, String> getUnknownOptionHints() {
        return Map.of();
    }

    @Override
    public final String factoryIdentifier() {
        return identifier;
    }

    /** Empty, because the config parsers report missing options, for SQL and builders alike. */
    @Override
    public final Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public final Set<ConfigOption<?>> optionalOptions() {
        return new LinkedHashSet<>(options);
    }

    @Override
    public final Set<ConfigOption<?>> forwardOptions() {
        return options.stream()
                .filter(option -> FORWARDED_KEY.matcher(option.key()).matches())
                .collect(Collectors.toSet());
    }

    @Override
    public final DynamicTableSource createDynamicTableSource(Context context) {
        try {
            return createSource(createTableDefinition(context));
        } catch (InvalidOptionException e) {
            return new InvalidOptionsTable(context.getObjectIdentifier(), e);
        }
    }

    @Override
    public final DynamicTableSink createDynamicTableSink(Context context) {
        try {
            return createSink(createTableDefinition(context));
        } catch (InvalidOptionException e) {
            return new InvalidOptionsTable(context.getObjectIdentifier(), e);
        }
    }

    /**
     * Returns the catalog's options with secrets masked. Its tables must carry them, because Flink
     * does not use a catalog's factory for the sinks of a compiled plan.
     */
    final Map<String, String> getMaskedCatalogOptions() {
        Map<String, String> masked = new HashMap<>(catalogOptions);
        masked.replaceAll((key, value) -> OptionReader.isSecretKey(key) ? CATALOG_SECRET : value);
        return masked;
    }

    /** Merges the options of the catalog, the table and, under a compiled plan, the current DDL. */
    private Map<String, String> mergeOptions(Context context) {
        Map<String, String> merged = new HashMap<>(catalogOptions);
        merged.putAll(context.getCatalogTable().getOptions());
        context.getEnrichmentOptions()
                .forEach((key, value) -> {
                    String baseKey = getBaseKey(key);
                    if (FORWARDED_KEY.matcher(baseKey).matches()) {
                        merged.keySet().removeIf(other -> getBaseKey(other).equals(baseKey));
                        merged.put(key, value);
                    }
                });
        merged.replaceAll(
                (key, value) -> value.equals(CATALOG_SECRET) ? getCatalogSecret(key) : value);
        return merged;
    }

    /** Returns one key for all names of an option, and for both forms of a secret. */
    private String getBaseKey(String key) {
        return OptionKeys.findCanonicalKey(key.strip(), options)
                .orElse(key)
                .replaceFirst(CommonOptions.FILE_SUFFIX + "$", "");
    }

    private String getCatalogSecret(String key) {
        String secret = catalogOptions.get(key);
        if (secret == null) {
            throw new InvalidOptionException(
                    String.format(
                            "Option '%1$s' is set by a catalog, which Flink does not consult for the sink of a compiled plan or for a copy of the table. Set '%1$s-file' in CREATE CATALOG instead.",
                            key));
        }
        return secret;
    }

    private TableDefinition createTableDefinition(Context context) {
        Map<String, String> rawOptions = mergeOptions(context);
        // The planner reads these itself.
        rawOptions
                .keySet()
                .removeIf(key ->
                        key.equals(FactoryUtil.CONNECTOR.key())
                                || key.startsWith("scan.watermark."));
        String zone = context.getConfiguration().get(LOCAL_TIME_ZONE);
        ObjectIdentifier name = context.getObjectIdentifier();
        // An anonymous table has no database.
        TemplateVariables variables =
                name.toList().size() == 1
                        ? TemplateVariables.NONE
                        : TemplateVariables.of(name.getDatabaseName(), name.getObjectName());
        return new TableDefinition(
                OptionReader.of(rawOptions, options, getUnknownOptionHints()),
                (RowType) context.getPhysicalRowDataType().getLogicalType(),
                context.getCatalogTable()
                        .getResolvedSchema()
                        .getPrimaryKey()
                        .map(UniqueConstraint::getColumns)
                        .orElse(List.of()),
                variables,
                zone.equals(LOCAL_TIME_ZONE.defaultValue())
                        ? ZoneId.systemDefault()
                        : ZoneId.of(zone),
                context.getCatalogTable().getResolvedSchema().getColumnNames(),
                context.getCatalogTable().getResolvedSchema().getWatermarkSpecs().stream()
                        .map(WatermarkSpec::getRowtimeAttribute)
                        .findFirst()
                        .orElse(null));
    }
}
