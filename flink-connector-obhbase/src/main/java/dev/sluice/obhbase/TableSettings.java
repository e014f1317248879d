package dev.sluice.obhbase;

import org.apache.flink.annotation.PublicEvolving;

/**
 * The settings that the source and sink builders share.
 *
 * @param <B> the concrete builder
 */
@PublicEvolving
public interface TableSettings<B> {
    /** Sets any option by its key in the manual. */
    B option(String key, String value);

    /** Connects through the proxy at this RPC address. */
    default B odpAddress(String hostAndPort) {
        return option(ObHBaseOptions.ODP_ADDRESS.key(), hostAndPort);
    }

    /** Connects directly. Requires {@link #sysUsername}. */
    default B configUrl(String url) {
        return option(ObHBaseOptions.CONFIG_URL.key(), url);
    }

    /** Connects directly, and queries this SQL address for the config URL. */
    default B jdbcUrl(String url) {
        return option(ObHBaseOptions.JDBC_URL.key(), url);
    }

    /** Sets the account of the sys tenant, for direct mode. */
    default B sysUsername(String username) {
        return option(ObHBaseOptions.SYS_USERNAME.key(), username);
    }

    /** Sets the password of {@link #sysUsername}. */
    default B sysPassword(String password) {
        return option(ObHBaseOptions.SYS_PASSWORD.key(), password);
    }

    /** Sets the database of the table. */
    default B database(String name) {
        return option(ObHBaseOptions.DATABASE.key(), name);
    }

    /** Sets the table name, without {@code $family}. */
    default B table(String name) {
        return option(ObHBaseOptions.TABLE_NAME.key(), name);
    }

    /** Sets the row key template, such as <code>{shop}_{id:text}</code>. */
    default B rowKey(String template) {
        return option(ObHBaseOptions.ROWKEY.key(), template);
    }

    /** Sets the family of columns not named {@code family:qualifier}. */
    default B columnFamily(String family) {
        return option(ObHBaseOptions.COLUMN_FAMILY.key(), family);
    }

    /** Sets the column that holds the cell version. */
    default B versionColumn(String column) {
        return option(ObHBaseOptions.VERSION_COLUMN.key(), column);
    }
}
