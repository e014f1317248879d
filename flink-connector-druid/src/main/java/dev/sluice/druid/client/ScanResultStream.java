package dev.sluice.druid.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The batches of a scan response. An incomplete response is a retriable error. */
@Internal
public final class ScanResultStream implements Closeable {
    private static final SmileFactory SMILE =
            SmileFactory.builder()
                    .streamReadConstraints(JsonMappers.UNLIMITED_STRING_LENGTH)
                    .build();

    /** Reads a row from its opening bracket to its closing one. */
    @FunctionalInterface
    public interface RowParser<R> {
        R parse(JsonParser row) throws IOException;
    }

    private final HttpResponse response;
    private @Nullable JsonParser parser;

    ScanResultStream(HttpResponse response) {
        this.response = response;
    }

    /** Returns null at the end of a complete response. */
    public <R> @Nullable List<R> readBatch(RowParser<R> rowParser) throws IOException {
        try {
            if (parser == null) {
                parser =
                        SMILE.createParser(response.getContent())
                                .disable(JsonParser.Feature.AUTO_CLOSE_SOURCE);
                checkToken(parser.nextToken(), JsonToken.START_ARRAY);
            }
            if (parser.nextToken() == JsonToken.END_ARRAY) {
                response.checkComplete();
                return null;
            }
            checkToken(parser.currentToken(), JsonToken.START_OBJECT);
            List<R> rows = new ArrayList<>();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                boolean events = parser.currentName().equals("events");
                parser.nextToken();
                if (events) {
                    while (parser.nextToken() == JsonToken.START_ARRAY) {
                        rows.add(rowParser.parse(parser));
                    }
                } else {
                    parser.skipChildren();
                }
            }
            checkToken(parser.currentToken(), JsonToken.END_OBJECT);
            return rows;
        } catch (IOException e) {
            throw HttpTransport.classifyException(response.getUrl(), e);
        }
    }

    public long getBytesRead() {
        return parser == null ? 0 : parser.currentLocation().getByteOffset();
    }

    @Override
    public void close() throws IOException {
        response.close();
    }

    public static void checkToken(@Nullable JsonToken token, JsonToken expected)
            throws IOException {
        if (token != expected) {
            throw new IOException("The response has " + token + " instead of " + expected + ".");
        }
    }
}
