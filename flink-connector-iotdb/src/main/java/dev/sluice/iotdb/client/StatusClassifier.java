package dev.sluice.iotdb.client;

import dev.sluice.common.client.Endpoint;
import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.RetriableException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iotdb.common.rpc.thrift.TSStatus;

/** Classifies status codes as success, retriable, invalid row or non-retriable. */
final class StatusClassifier {
    private static final int OK = 200;
    private static final int MULTIPLE_ERROR = 302;
    private static final int REDIRECT = 400;
    private static final int METADATA_ERROR = 507;

    /**
     * Codes that the server retries itself; then lost sessions and queries, leader changes,
     * overload.
     */
    private static final Set<Integer> RETRIABLE_CODES =
            Set.of(
                    306, 536, 600, 602, 605, 606, 610, 611, 708, 713, 717, 721, 901, 904, 906, 907,
                    1003, 1103, 305, 535, 709, 712, 714, 715, 719, 722, 802, 903, 905, 1007, 1010,
                    1012, 1701, 1703, 1704, 1705, 1706, 2206, 2207);

    /** An existing or illegal path, an expired TTL, a type mismatch, an oversized row. */
    private static final Set<Integer> INVALID_ROW_CODES = Set.of(506, 508, 509, 529, 607, 614, 620);

    /** An existing path, a rejected measurement, a type mismatch. */
    private static final Set<Integer> SCHEMA_MISMATCH_CODES = Set.of(506, METADATA_ERROR, 614);

    /** Codes 507 and 701 also cover server errors, for which skipping rows would lose data. */
    private static final Pattern INVALID_ROW_MESSAGE =
            Pattern.compile("Fail to insert measurements|timestamp is unexpectedly large");

    private static final Pattern WRAPPED_CODE = Pattern.compile("TSStatus\\(code:(\\d+)");
    private static final int MAX_MESSAGE_LENGTH = 1_000;

    private StatusClassifier() {}

    static void checkStatus(TSStatus status, Endpoint node) throws IOException {
        checkStatus(status, node, false);
    }

    static void checkWrite(TSStatus status, Endpoint node) throws IOException {
        checkStatus(status, node, true);
    }

    private static void checkStatus(TSStatus status, Endpoint node, boolean write)
            throws IOException {
        List<TSStatus> failures = new ArrayList<>();
        collectFailures(status, failures);
        if (failures.isEmpty()) {
            return;
        }
        // Any other failure recurs when the batch is retried or bisected.
        TSStatus failure =
                failures.stream()
                        .filter(StatusClassifier::isRetriable)
                        .findFirst()
                        .orElse(failures.get(0));
        String text = Objects.toString(failure.getMessage(), "no message");
        String truncatedText =
                text.length() > MAX_MESSAGE_LENGTH
                        ? text.substring(0, MAX_MESSAGE_LENGTH) + "..."
                        : text;
        String message =
                String.format(
                        "IoTDB at %s returned status %d: %s%s",
                        node,
                        failure.getCode(),
                        truncatedText,
                        truncatedText.endsWith(".") ? "" : ".");
        if (isRetriable(failure)) {
            throw new RetriableException(message);
        }
        if (write
                && (INVALID_ROW_CODES.contains(getRootCode(failure))
                        || INVALID_ROW_MESSAGE.matcher(text).find())) {
            throw SCHEMA_MISMATCH_CODES.contains(getRootCode(failure))
                    ? InvalidRowException.forSchemaMismatch(message)
                    : new InvalidRowException(message);
        }
        throw new IoTDBServerException(failure.getCode(), message);
    }

    private static void collectFailures(TSStatus status, List<TSStatus> failures) {
        int code = status.getCode();
        if (code != OK
                && code != REDIRECT
                && (code != MULTIPLE_ERROR || status.getSubStatusSize() == 0)) {
            failures.add(status);
        } else if (status.isSetSubStatus()) {
            status.getSubStatus().forEach(subStatus -> collectFailures(subStatus, failures));
        }
    }

    private static boolean isRetriable(TSStatus failure) {
        return RETRIABLE_CODES.contains(getRootCode(failure));
    }

    /** A failure to create a series has code 507, with the root status in its message. */
    private static int getRootCode(TSStatus failure) {
        Matcher wrapped = WRAPPED_CODE.matcher(String.valueOf(failure.getMessage()));
        return failure.getCode() == METADATA_ERROR && wrapped.find()
                ? Integer.parseInt(wrapped.group(1))
                : failure.getCode();
    }
}
