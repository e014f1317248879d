package dev.sluice.druid.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.jspecify.annotations.Nullable;

/** A response, whose content is either streamed or read into memory. */
final class HttpResponse implements Closeable {
    private static final int MAX_SHOWN_LENGTH = 600;

    private final URI url;
    private final ClassicHttpResponse message;
    private final Closeable connection;
    private byte @Nullable [] loadedContent;

    HttpResponse(URI url, ClassicHttpResponse message, Closeable connection) {
        this.url = url;
        this.message = message;
        this.connection = connection;
    }

    URI getUrl() {
        return url;
    }

    int getStatus() {
        return message.getCode();
    }

    @Nullable String getHeader(String name) {
        Header header = message.getFirstHeader(name);
        return header == null ? null : header.getValue();
    }

    InputStream getContent() throws IOException {
        return message.getEntity() == null
                ? InputStream.nullInputStream()
                : message.getEntity().getContent();
    }

    /** Consumes the remaining content, which precedes the trailers. */
    @Nullable String readTrailer(String name) throws IOException {
        InputStream content = getContent();
        content.transferTo(OutputStream.nullOutputStream());
        if (content instanceof ChunkedInputStream) {
            for (Header trailer : ((ChunkedInputStream) content).getFooters()) {
                if (trailer.getName().equalsIgnoreCase(name)) {
                    return trailer.getValue();
                }
            }
        }
        return null;
    }

    /** Druid reports a query that fails after status 200 in a trailer. */
    void checkComplete() throws IOException {
        if ("false".equals(readTrailer("X-Druid-Response-Complete"))) {
            throw new IOException("Druid aborted the response: " + readTrailer("X-Error-Message"));
        }
    }

    /** Reads the whole content, and closes the connection. */
    byte[] readContent() throws IOException {
        if (loadedContent == null) {
            try (connection) {
                loadedContent = getContent().readAllBytes();
                checkComplete();
            } catch (IOException e) {
                throw HttpTransport.classifyException(url, e);
            }
        }
        return loadedContent;
    }

    JsonNode readJson() throws IOException {
        try {
            return JsonMappers.MAPPER.readTree(readContent());
        } catch (JsonProcessingException e) {
            throw new IOException(
                    formatSummary() + " The response is not JSON, so the URL is not Druid's API.");
        }
    }

    /** Returns a sentence with the status and the start of the content. */
    String formatSummary() throws IOException {
        String text =
                new String(readContent(), UTF_8)
                        .replaceAll("<[/!a-zA-Z][^<>]*>|[\\p{Cc}\\x{FFFD}]", " ")
                        .replaceAll(" +", " ")
                        .strip();
        return String.format(
                "Druid returned status %d for %s: %s.",
                getStatus(), url, text.substring(0, Math.min(text.length(), MAX_SHOWN_LENGTH)));
    }

    @Override
    public void close() throws IOException {
        connection.close();
    }
}
