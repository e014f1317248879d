package dev.sluice.obhbase.client;

import com.alipay.oceanbase.rpc.exception.FeatureNotSupportedException;
import com.alipay.oceanbase.rpc.exception.ObTableException;
import com.alipay.oceanbase.rpc.exception.ObTableNotExistException;
import com.alipay.oceanbase.rpc.exception.ObTableServerConnectException;
import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.client.NonRetriableException;
import dev.sluice.common.client.RetriableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableNotFoundException;
import org.apache.hadoop.hbase.client.RetriesExhaustedWithDetailsException;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Classifies the client's exceptions. An unrecognized exception is retriable, since OceanBase has
 * hundreds of codes for leader changes, locks and full queues.
 */
final class ExceptionClassifier {
    private static final Logger LOG = LoggerFactory.getLogger(ExceptionClassifier.class);

    /** Root causes that indicate a bug, which each retry would hit again. */
    private static final List<Class<?>> PROGRAMMING_ERRORS =
            List.of(
                    NullPointerException.class,
                    ClassCastException.class,
                    IndexOutOfBoundsException.class,
                    UnsupportedOperationException.class);

    private static final Map<Integer, String> INVALID_ROW_CODES =
            Map.of(
                    -4119, "the request is too large",
                    -5098, "a value is too long",
                    -5167, "a key, qualifier or value is longer than the column K, Q or V",
                    -5196, "the key is too long",
                    -5199, "the row is too large",
                    -5284, "no partition covers this key");
    private static final Set<Integer> MISSING_TABLE_CODES = Set.of(-5019, -5200, -10523);
    private static final String LOGIN_HINT = "Check 'username' and 'password'.";
    private static final String PRIVILEGE_HINT = "The user lacks a privilege.";
    private static final String SCHEMA_HINT =
            "The table needs the columns K, Q, T and V, and TTL for the ttl metadata.";
    private static final Map<Integer, String> NON_RETRIABLE_CODES =
            Map.ofEntries(
                    Map.entry(-4002, "The request is invalid."),
                    Map.entry(-4007, "This OceanBase release does not support the request."),
                    Map.entry(-4042, LOGIN_HINT),
                    Map.entry(-4043, LOGIN_HINT),
                    Map.entry(-5031, SCHEMA_HINT),
                    Map.entry(-5036, PRIVILEGE_HINT),
                    Map.entry(-5151, "The table group does not exist."),
                    Map.entry(-5154, "Check 'database'."),
                    Map.entry(-5157, "Check the tenant in 'username'."),
                    Map.entry(-5170, PRIVILEGE_HINT),
                    Map.entry(-5171, PRIVILEGE_HINT),
                    Map.entry(-5217, SCHEMA_HINT),
                    Map.entry(-10510, SCHEMA_HINT),
                    Map.entry(-10511, SCHEMA_HINT),
                    Map.entry(-10512, SCHEMA_HINT));
    private static final Pattern CODE_IN_MESSAGE =
            Pattern.compile("err(?:or)?Code[:=] ?(-\\d{4,5})");

    /** The client's code for an exception without a server error code. */
    private static final int UNKNOWN_CODE = -1;

    /** The client's transport error codes are at most this value. */
    private static final int FIRST_TRANSPORT_CODE = -20_000;

    private static final String ACCESS_DENIED = "28000";

    private ExceptionClassifier() {}

    /**
     * Returns an exception with no cause. Flink's SQL client prints only the last "Caused by" of a
     * stack trace, even that of a suppressed exception.
     *
     * @param table the name in OceanBase, with the family
     */
    static IOException classifyException(
            Exception failure, ConnectionFactory connectionFactory, String table) {
        if (failure instanceof NonRetriableException || failure instanceof RetriableException) {
            return (IOException) failure;
        }
        LOG.debug("A request for {} to {} failed.", table, connectionFactory.getUri(), failure);
        IOException classified = null;
        for (Throwable cause = failure;
                cause != null && classified == null;
                cause = getCause(cause)) {
            classified = classifyCause(cause, connectionFactory.getUri(), table);
        }
        Throwable root = getRootCause(failure);
        if (classified == null && isUnreachable(failure)) {
            classified = connectionFactory.createConnectFailure(root);
        } else if (classified == null) {
            String message =
                    "OceanBase at "
                            + connectionFactory.getUri()
                            + " failed on "
                            + table
                            + ": "
                            + root;
            classified =
                    PROGRAMMING_ERRORS.stream().anyMatch(type -> type.isInstance(root))
                            ? new NonRetriableException(message)
                            : new RetriableException(message);
        }
        classified.addSuppressed(root);
        return classified;
    }

    /** Whether {@code failure} shows that no server responded, rather than an error response. */
    private static boolean isUnreachable(Throwable failure) {
        boolean unreachable = false;
        for (Throwable cause = failure; cause != null; cause = getCause(cause)) {
            if (getErrorCode(cause) < 0 && getErrorCode(cause) > FIRST_TRANSPORT_CODE) {
                return false;
            }
            unreachable |=
                    cause instanceof ObTableServerConnectException
                            || cause instanceof SocketException
                            || cause instanceof SocketTimeoutException
                            || cause instanceof UnknownHostException;
        }
        return unreachable;
    }

    static Throwable getRootCause(Throwable failure) {
        Throwable cause = getCause(failure);
        return cause == null ? failure : getRootCause(cause);
    }

    private static @Nullable IOException classifyCause(
            Throwable cause, String connectionFactory, String table) {
        int code = getErrorCode(cause);
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
            return new InterruptedIOException(
                    "Interrupted while waiting for " + connectionFactory + ".");
        }
        if (INVALID_ROW_CODES.containsKey(code)) {
            return new InvalidRowException(
                    String.format(
                            "%s rejected the row, because %s: %s.",
                            table, INVALID_ROW_CODES.get(code), cause.getMessage()));
        }
        if (MISSING_TABLE_CODES.contains(code)
                || cause instanceof ObTableNotExistException
                || cause instanceof TableNotFoundException
                || cause instanceof NoSuchColumnFamilyException) {
            return new NonRetriableException(
                    String.format(
                            "The table %s does not exist in %s. Create it with: CREATE TABLE `%s` (K"
                                    + " VARBINARY(1024) NOT NULL, Q VARBINARY(256) NOT NULL, T BIGINT NOT"
                                    + " NULL, V VARBINARY(1048576), PRIMARY KEY (K, Q, T));",
                            table, connectionFactory, table.replace("`", "``")));
        }
        String fix =
                NON_RETRIABLE_CODES.containsKey(code)
                        ? NON_RETRIABLE_CODES.get(code)
                        : findHint(cause);
        return fix == null
                ? null
                : new NonRetriableException(
                        String.format(
                                        "%s rejected a request for %s: %s. %s",
                                        connectionFactory, table, cause.getMessage(), fix)
                                .strip());
    }

    /** After the client's retries are exhausted, only the message may hold the server's code. */
    private static int getErrorCode(Throwable cause) {
        if (!(cause instanceof ObTableException)) {
            return 0;
        }
        int code = ((ObTableException) cause).getErrorCode();
        Matcher matcher = CODE_IN_MESSAGE.matcher(String.valueOf(cause.getMessage()));
        if (code != 0 && code != UNKNOWN_CODE) {
            return code;
        }
        return matcher.find() ? Integer.parseInt(matcher.group(1)) : 0;
    }

    private static @Nullable String findHint(Throwable cause) {
        if (cause instanceof FeatureNotSupportedException) {
            return "OceanBase 3.x needs the connector's jar with the classifier ob3.";
        }
        if (cause instanceof SQLException
                && ACCESS_DENIED.equals(((SQLException) cause).getSQLState())) {
            return "Check 'sys-username' and 'sys-password'.";
        }
        if (cause instanceof LinkageError) {
            return "A library on the class path conflicts with the client. Use the shaded jar.";
        }
        return cause instanceof DoNotRetryIOException ? "" : null;
    }

    /** The client copies one error to every row of a batch, so the first suffices. */
    private static @Nullable Throwable getCause(Throwable failure) {
        return failure instanceof RetriesExhaustedWithDetailsException
                ? ((RetriesExhaustedWithDetailsException) failure).getCause(0)
                : failure.getCause();
    }
}
