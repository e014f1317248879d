package dev.sluice.druid.converter;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.druid.schema.DecimalMode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;

/** Converts {@link JavaValueConverter} values of the types that Druid lacks. */
final class ScalarConverter {
    private ScalarConverter() {}

    static String toText(Object value) {
        if (value instanceof byte[]) {
            return Base64.getEncoder().encodeToString((byte[]) value);
        }
        if (value instanceof BigDecimal) {
            return ((BigDecimal) value).toPlainString();
        }
        // Their toString() omits seconds that are zero.
        if (value instanceof LocalDateTime) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format((LocalDateTime) value);
        }
        if (value instanceof LocalTime) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format((LocalTime) value);
        }
        return value.toString();
    }

    static double toDouble(BigDecimal value, DecimalMode decimalMode) throws InvalidRowException {
        double nearest = value.doubleValue();
        if (decimalMode == DecimalMode.DOUBLE
                && toDecimal(nearest).setScale(value.scale(), RoundingMode.HALF_UP).compareTo(value)
                        != 0) {
            throw new InvalidRowException(
                    value.toPlainString()
                            + " has more digits than a double keeps. Set 'decimal-as' to 'string' or"
                            + " 'rounded-double'.");
        }
        return nearest;
    }

    /** Returns the shortest decimal for {@code value}, as the JDK does only since version 19. */
    static BigDecimal toDecimal(double value) {
        return new BigDecimal(NumberOutput.toString(value, true));
    }
}
