package dev.sluice.it.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.Artifacts;
import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.flink.FlinkClasspath;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.IOUtils;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Everything that the shaded jars reach resolves against Java 11, Flink and the jar itself. The
 * test class path takes no part, so it cannot hide a library that a jar lacks.
 */
class LinkageITCase {
    private static final String NEWEST_FLINK = "2.4.0";

    private static final Map<Path, ClassArchive> SHADED_JARS = new LinkedHashMap<>();
    private static ClassArchive javaApi;

    @BeforeAll
    static void openArchives() {
        javaApi = ClassArchive.openJava11Api();
        for (Path jar : Artifacts.getShadedJars()) {
            SHADED_JARS.put(jar, ClassArchive.openJar(jar));
        }
        SHADED_JARS.put(Artifacts.getOb3Jar(), ClassArchive.openJar(Artifacts.getOb3Jar()));
    }

    @AfterAll
    static void closeArchives() throws Exception {
        IOUtils.closeAll(SHADED_JARS.values());
        javaApi.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {FlinkClasspath.FLINK_1, "2.0.0", "2.1.0", "2.2.0", "2.3.0"})
    void testJarsLinkAgainstFlink(String flinkVersion) throws Exception {
        assertJarsLink(flinkVersion, flinkVersion);
    }

    /** Covers flink-core, flink-runtime and the like, which are available without the table API. */
    @Test
    void testJarsLinkAgainstNewestFlinkCoreWithPreviousTableApi() throws Exception {
        assertJarsLink(NEWEST_FLINK, "2.3.0");
    }

    @Test
    @EnabledIfSystemProperty(
            named = "sluice.linkage.newest",
            matches = "true",
            disabledReason =
                    "Not every Maven mirror has flink-table-common and flink-connector-base "
                            + NEWEST_FLINK
                            + ". Run with -Dsluice.linkage.newest where yours does.")
    void testJarsLinkAgainstNewestFlinkTableApi() throws Exception {
        assertJarsLink(NEWEST_FLINK, NEWEST_FLINK);
    }

    private static void assertJarsLink(String coreVersion, String tableVersion) throws Exception {
        List<ClassArchive> flinkJars =
                ClasspathResolver.resolve(
                                "flink-linkage",
                                "flink.version=" + coreVersion,
                                "flink.table.version=" + tableVersion)
                        .stream()
                        .map(ClassArchive::openJar)
                        .toList();
        List<ClassArchive> platform = new ArrayList<>(flinkJars);
        platform.addFirst(javaApi);
        try {
            SoftAssertions.assertSoftly(softly ->
                    SHADED_JARS.forEach((path, jar) -> {
                        assertThat(jar.getClassNames()).anyMatch(LinkageITCase::isOwnClass);
                        softly.assertThat(
                                        LinkageChecker.findProblems(
                                                jar,
                                                LinkageITCase::isOwnClass,
                                                platform,
                                                Exclusions.getForJar(path)))
                                .as("%s on Flink %s", path.getFileName(), coreVersion)
                                .isEmpty();
                    }));
        } finally {
            IOUtils.closeAll(flinkJars);
        }
    }

    private static boolean isOwnClass(String name) {
        return !name.contains("/shaded/");
    }
}
