package dev.sluice.iotdb.client;

import org.apache.flink.annotation.Internal;

/** Quotes values for SQL. */
@Internal
public final class SqlEscaper {

    private SqlEscaper() {}

    /** Quotes a string literal of either model. */
    public static String quoteLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Quotes a table-model identifier. */
    public static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
