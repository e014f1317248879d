package dev.sluice.iotdb.source.split;

import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.SourceSplit;

/** A split of an IoTDB source, including its read offset. */
@Internal
public abstract class IoTDBSplit implements SourceSplit {
    private final String id;

    /** The name of the scan that reads it. */
    private final String scanName;

    IoTDBSplit(String id, String scanName) {
        this.id = id;
        this.scanName = scanName;
    }

    public String getScanName() {
        return scanName;
    }

    @Override
    public final String splitId() {
        return id;
    }

    /** Rejects restored state of another kind of source. */
    public final <S extends IoTDBSplit> S castTo(Class<S> kind) {
        if (!kind.isInstance(this)) {
            throw new IllegalStateException(
                    "The restored state is from an IoTDB source with another 'scan.mode' or 'scan.query'."
                            + " Restore those options, or start without the state.");
        }
        return kind.cast(this);
    }

    @Override
    public final String toString() {
        return id;
    }
}
