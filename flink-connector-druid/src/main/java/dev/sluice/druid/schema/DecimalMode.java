package dev.sluice.druid.schema;

import java.util.Locale;
import org.apache.flink.annotation.PublicEvolving;

/** How DECIMAL values are stored, since Druid has no such type. */
@PublicEvolving
public enum DecimalMode {
    /** As a double. A value that would lose precision makes its row invalid. */
    DOUBLE,
    /** As the nearest double. */
    ROUNDED_DOUBLE,
    /** As exact text. */
    STRING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
