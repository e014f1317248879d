package dev.sluice.iotdb.source.bounded;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;

/** The scans of a bounded source, each with the converter of its rows. */
@Internal
public final class BoundedSourceConfig<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final LinkedHashMap<AbstractScan, FromRowDataConverter<T>> converters;
    private final RetryPolicy retryPolicy;

    public BoundedSourceConfig(
            Map<AbstractScan, FromRowDataConverter<T>> converters, RetryPolicy retryPolicy) {
        this.converters = new LinkedHashMap<>(converters);
        this.retryPolicy = retryPolicy;
    }

    public List<AbstractScan> getScans() {
        return List.copyOf(converters.keySet());
    }

    public RetryPolicy getRetryPolicy() {
        return retryPolicy;
    }

    public FromRowDataConverter<T> getConverter(IoTDBSplit split) {
        return requireNonNull(converters.get(getScan(split)));
    }

    AbstractScan getScan(IoTDBSplit split) {
        for (AbstractScan scan : converters.keySet()) {
            if (scan.getName().equals(split.getScanName())) {
                return scan;
            }
        }
        throw new IllegalStateException(
                "The restored state has the query '"
                        + split.getScanName()
                        + "', which this source lacks.");
    }
}
