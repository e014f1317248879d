package dev.sluice.iotdb.lookup;

import dev.sluice.iotdb.schema.Device;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A device and the values of the join keys. */
@Internal
public final class LookupKey {
    final Device device;

    /** Java values, so that no mutable Flink object is shared. */
    final List<@Nullable Object> values;

    LookupKey(Device device, List<@Nullable Object> values) {
        this.device = device;
        this.values = values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LookupKey && values.equals(((LookupKey) other).values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }
}
