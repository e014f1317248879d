package dev.sluice.iotdb.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.RetriableException;
import java.util.List;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusClassifierTest {
    private static final Endpoint NODE = new Endpoint("node", 1);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    606 | Reject write because of memory           | RetriableException
                    507 | TSStatus(code:906, message:No region)    | RetriableException
                    507 | TSStatus(code:509, message:Illegal path) | InvalidRowException
                    507 | Fail to insert measurements [v]          | InvalidRowException
                    607 | Insertion time is less than ttl          | InvalidRowException
                    507 | Something that is not about a row        | IoTDBServerException
                    701 | database is not specified                | IoTDBServerException
                    803 | No permissions                           | IoTDBServerException
                    """)
    void testClassifiesFailureInsideBatch(int code, String message, String kind) {
        TSStatus batch =
                new TSStatus(302)
                        .setSubStatus(
                                List.of(
                                        new TSStatus(200),
                                        new TSStatus(400),
                                        new TSStatus(code).setMessage(message)));

        Throwable error = catchThrowable(() -> StatusClassifier.checkWrite(batch, NODE));

        assertThat(error)
                .hasMessage("IoTDB at node:1 returned status " + code + ": " + message + ".");
        assertThat(error.getClass().getSimpleName()).isEqualTo(kind);
    }

    @Test
    void testRetriableErrorTakesPrecedenceOverInvalidRow() {
        TSStatus batch =
                new TSStatus(302).setSubStatus(List.of(new TSStatus(607), new TSStatus(606)));

        assertThatThrownBy(() -> StatusClassifier.checkWrite(batch, NODE))
                .isInstanceOf(RetriableException.class);
    }
}
