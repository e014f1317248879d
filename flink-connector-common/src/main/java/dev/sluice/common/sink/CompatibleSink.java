package dev.sluice.common.sink;

import java.io.IOException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/**
 * A sink that links against Flink 1.20 and 2.x. Flink 2 removed {@code Sink.InitContext}, and
 * reflection over a class fails if any of its methods names a missing type. Java serialization
 * reflects over classes but not over interfaces, so the old overload must be declared here.
 */
@Internal
public interface CompatibleSink<T> extends Sink<T> {

    @Override
    SinkWriter<T> createWriter(WriterInitContext context) throws IOException;

    @Override
    @SuppressWarnings("deprecation")
    default SinkWriter<T> createWriter(Sink.InitContext context) {
        throw new UnsupportedOperationException("Sluice needs Flink 1.20 or later.");
    }
}
