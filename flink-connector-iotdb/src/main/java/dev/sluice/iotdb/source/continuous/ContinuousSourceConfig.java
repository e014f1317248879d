package dev.sluice.iotdb.source.continuous;

import dev.sluice.common.converter.FromRowDataConverter;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.query.ReadSpec;
import java.io.Serializable;
import org.apache.flink.annotation.Internal;

/** The table that a continuous source reads, and the converters of its rows and watermarks. */
@Internal
public final class ContinuousSourceConfig<T> implements Serializable {
    private static final long serialVersionUID = 1L;

    final IoTDBConnectionConfig connection;
    final ReadSpec readSpec;
    final ContinuousScanConfig scanConfig;
    final FromRowDataConverter<T> converter;
    final WatermarkConverterFactory watermarkFactory;

    public ContinuousSourceConfig(
            IoTDBConnectionConfig connection,
            ReadSpec readSpec,
            ContinuousScanConfig scanConfig,
            FromRowDataConverter<T> converter,
            WatermarkConverterFactory watermarkFactory) {
        this.connection = connection;
        this.readSpec = readSpec;
        this.scanConfig = scanConfig;
        this.converter = converter;
        this.watermarkFactory = watermarkFactory;
    }

    public IoTDBConnectionConfig getConnection() {
        return connection;
    }

    public String getDatasetName() {
        return readSpec.getLayout().toString();
    }
}
