package dev.sluice.iotdb.source.continuous;

import dev.sluice.common.converter.EpochTimeConverter;
import dev.sluice.iotdb.schema.TableMapping;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.RowData;

/** Converts a watermark on IoTDB's time to one on the job's event time. */
@FunctionalInterface
@Internal
public interface WatermarkConverterFactory extends Serializable {

    Converter createConverter(MetricGroup metrics);

    /** One reader's conversion. */
    interface Converter {

        /** Called for each emitted row that is newer than all earlier ones. */
        default void observe(RowData row, long epochMillis) {}

        /** Returns {@code Long.MIN_VALUE} while the offset is unknown. */
        long convert(long epochMillis);
    }

    /** Event time is the time column itself. */
    static WatermarkConverterFactory create(TableMapping table) {
        EpochTimeConverter local =
                table.hasTime() && table.getTimeCodec().isLocal()
                        ? table.getTimeCodec().getConverter()
                        : null;
        return metrics -> millis -> local == null ? millis : local.toLocalMillis(millis);
    }

    /**
     * Uses only the offset of {@code clause}. Its own watermark would track the newest device, and
     * make the history of all others late.
     */
    static WatermarkConverterFactory create(WatermarkStrategy<RowData> clause) {
        return metrics -> new StrategyWatermarkConverter(clause, metrics);
    }
}
