package dev.sluice.it.linkage;

import dev.sluice.common.sink.CompatibleSink;
import dev.sluice.it.Artifacts;
import dev.sluice.obhbase.client.vendor.PatchedObTableClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The exclusions of each shaded jar. */
final class Exclusions {
    private static final String SHADED = "dev/sluice/obhbase/shaded/";
    private static final String HBASE_UTIL = SHADED + "org/apache/hadoop/hbase/util/";
    private static final String PATCHED_CLIENT =
            PatchedObTableClient.class.getName().replace('.', '/');
    private static final String OBKV = SHADED + "com/alipay/oceanbase/rpc/";
    private static final String OBKV_PUT = OBKV + "protocol/payload/impl/execute/ObHbaseRe";
    private static final String DIRECT_BUFFER_REASON =
            "Java 11 has this class outside its API, and only direct buffers are cast to it.";
    private static final String OB3_PUT_REASON =
            "This overrides the put of the 4.x client. The 3.x client never calls it.";

    private static final Exclusion FLINK_1_OVERLOAD =
            new Exclusion(
                    CompatibleSink.class.getName().replace('.', '/'),
                    "org/apache/flink/api/connector/sink2/Sink$InitContext",
                    "Flink 2 removed this type, and never calls or reflects over this overload.");

    private static final List<Exclusion> OBHBASE =
            List.of(
                    FLINK_1_OVERLOAD,
                    new Exclusion(
                            SHADED
                                    + "org/apache/hadoop/conf/Configuration$Resource.getRestrictParserDefault:",
                            SHADED + "org/apache/hadoop/security/UserGroupInformation",
                            "It returns earlier for a resource name, and HBase adds only those."),
                    new Exclusion(
                            HBASE_UTIL + "ByteBufferUtils.compareTo:",
                            "sun/nio/ch/DirectBuffer",
                            DIRECT_BUFFER_REASON),
                    new Exclusion(
                            HBASE_UTIL + "UnsafeAccess.",
                            "sun/nio/ch/DirectBuffer",
                            DIRECT_BUFFER_REASON),
                    new Exclusion(
                            SHADED
                                    + "com/mysql/cj/protocol/a/authentication/AuthenticationOciClient.",
                            "com/oracle/bmc/",
                            "Only a MySQL server in Oracle Cloud requests this authentication."),
                    new Exclusion(
                            SHADED
                                    + "io/netty/util/internal/logging/InternalLoggerFactory.useLog4J",
                            SHADED + "io/netty/util/internal/logging/Log4J",
                            "Netty prefers SLF4J, and catches a LinkageError from the others."),
                    new Exclusion(
                            SHADED
                                    + "com/alipay/sofa/common/log/MultiAppLoggerSpaceManager.createILoggerFactory:",
                            SHADED + "com/alipay/sofa/common/log/factory/LoggerSpaceFactory4",
                            "It returns earlier, as the connector sets sofa.middleware.log.disable."));

    private static final List<Exclusion> OB3 =
            List.of(
                    new Exclusion(PATCHED_CLIENT, OBKV_PUT, OB3_PUT_REASON),
                    new Exclusion(
                            PATCHED_CLIENT,
                            OBKV + "ObTableClient.execute:(L" + OBKV_PUT,
                            OB3_PUT_REASON));

    private Exclusions() {}

    static List<Exclusion> getForJar(Path jar) {
        if (jar.equals(Artifacts.getOb3Jar())) {
            return Stream.concat(OBHBASE.stream(), OB3.stream()).toList();
        }
        return jar.equals(Artifacts.getShadedJar("obhbase")) ? OBHBASE : List.of(FLINK_1_OVERLOAD);
    }
}
