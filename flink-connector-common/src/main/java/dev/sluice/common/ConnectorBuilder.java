package dev.sluice.common;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.config.CommonOptions;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.types.logical.RowType;

/**
 * The settings of every source and sink. A builder collects the same options as a SQL table, and
 * {@code build} validates them with the same code.
 *
 * @param <B> the concrete builder
 */
@PublicEvolving
public abstract class ConnectorBuilder<B extends ConnectorBuilder<B>> {
    private final Map<String, String> options = new HashMap<>();

    protected ConnectorBuilder() {}

    /** Sets any option by its key in the manual. */
    public final B option(String key, String value) {
        options.put(key, requireNonNull(value, () -> "Option '" + key + "' is null."));
        return self();
    }

    /** Sets the account to log in with. */
    public final B username(String username) {
        return set(CommonOptions.USERNAME, username);
    }

    /** Sets the password, which becomes part of the job graph; see {@link #passwordFile}. */
    public final B password(String password) {
        return set(CommonOptions.PASSWORD, password);
    }

    /**
     * Sets a file that holds the password. It is read on the cluster, which keeps the password out
     * of the job graph.
     */
    public final B passwordFile(String path) {
        return set(CommonOptions.PASSWORD_FILE, path);
    }

    /**
     * Sets the time zone of timestamps that have none. Default: that of the JVM that builds the
     * job.
     */
    public final B timeZone(ZoneId zone) {
        return set(CommonOptions.TIME_ZONE, zone.getId());
    }

    protected abstract B self();

    protected final B set(ConfigOption<?> option, Object value) {
        return set(option.key(), value);
    }

    protected final B set(String key, Object value) {
        requireNonNull(value, () -> "Option '" + key + "' is null.");
        return option(
                key,
                value instanceof Duration
                        ? ((Duration) value).toMillis() + " ms"
                        : value.toString());
    }

    /** Returns the options that have been set. */
    protected final Map<String, String> getOptions() {
        return Map.copyOf(options);
    }

    /** Returns the fix to suggest for each key that users bring from other tools, by that key. */
    protected Map<String, String> getUnknownOptionHints() {
        return Map.of();
    }

    @Internal
    protected final TableDefinition createTableDefinition(
            Map<String, String> options,
            Collection<ConfigOption<?>> knownOptions,
            RowType rowType) {
        return new TableDefinition(
                OptionReader.of(options, knownOptions, getUnknownOptionHints()),
                rowType,
                List.of(),
                TemplateVariables.NONE,
                ZoneId.systemDefault());
    }
}
