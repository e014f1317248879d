package dev.sluice.obhbase.schema;

import dev.sluice.common.config.InvalidOptionException;
import java.io.Serializable;
import java.nio.charset.Charset;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.MapType;

/** A MAP column, whose entries are the cells of a family that no other column declares. */
@Internal
public final class MapColumn implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final int index;
    private final Codec keyCodec;
    private final Codec valueCodec;
    private final ArrayData.ElementGetter keyGetter;
    private final ArrayData.ElementGetter valueGetter;

    public MapColumn(String name, int index, MapType type, Charset keyCharset, Codec valueCodec) {
        LogicalType keyType = type.getKeyType();
        if (!keyType.isAnyOf(LogicalTypeFamily.CHARACTER_STRING, LogicalTypeFamily.BINARY_STRING)) {
            throw new InvalidOptionException(
                    "The keys of the MAP column '"
                            + name
                            + "' become qualifiers, so they must be STRING or BYTES.");
        }
        this.name = name;
        this.index = index;
        this.keyCodec =
                keyType.is(LogicalTypeFamily.CHARACTER_STRING)
                        ? new MapKeyCodec(name, keyCharset)
                        : new BinaryCodec(name, keyType);
        this.valueCodec = valueCodec;
        this.keyGetter = ArrayData.createElementGetter(keyType.copy(true));
        this.valueGetter = ArrayData.createElementGetter(type.getValueType().copy(true));
    }

    public String getName() {
        return name;
    }

    public int getIndex() {
        return index;
    }

    public ArrayData.ElementGetter getKeyGetter() {
        return keyGetter;
    }

    public Codec getValueCodec() {
        return valueCodec;
    }

    public ArrayData.ElementGetter getValueGetter() {
        return valueGetter;
    }

    public Codec getKeyCodec() {
        return keyCodec;
    }
}
