package dev.sluice.it.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checker on a jar that was compiled against one API and is checked against another. */
class LinkageCheckerTest {
    private static final String OLD_API =
            """
            public class Api {
                public static int field;
                public static void call(String key) {}
                public static void becomesInstance() {}
                public static void becomesPrivate() {}
                public interface Callback { void run(); }
                public interface Function { void apply(); }
                public interface BecomesClass { static void call() {} }
                public static class BecomesFinal {}
                public static class Direct {}
                public static class Dispatched {}
                public static class CalledBack {}
                public static class Initialized {}
                public static class Provided {}
                public static class Reflected {}
                public static class Unreachable {}
            }
            """;
    private static final String NEW_API =
            """
            public class Api {
                public static long field;
                public static void call(String key, int added) {}
                public void becomesInstance() {}
                private static void becomesPrivate() {}
                public interface Callback { void run(); void added(); }
                public interface Function { void apply(int added); }
                public static class BecomesClass { public static void call() {} }
                public static final class BecomesFinal {}
            }
            """;
    private static final String PLUGIN =
            """
            class Entry extends Api.BecomesFinal implements Api.Callback {
                public void run() {
                    Api.call("" + Api.field);
                    Api.becomesInstance();
                    Api.becomesPrivate();
                    Api.BecomesClass.call();
                    Api.Function function = () -> new Library().direct();
                    Base base = new Library();
                    base.dispatched();
                    Object type = ByReflection.class;
                    java.util.List.of().getFirst();
                }
            }
            interface Base { void dispatched(); }
            class Library implements Base {
                static { new Api.Initialized(); }
                void direct() { new Api.Direct(); }
                public void dispatched() { new Api.Dispatched(); }
                public String toString() { return "" + new Api.CalledBack().hashCode(); }
                void neverCalled() { new Api.Unreachable(); }
            }
            class NeverCreated implements Base { public void dispatched() { new Api.Unreachable(); } }
            class Provider { Provider() { new Api.Provided(); } }
            class ByReflection { ByReflection() { new Api.Reflected(); } }
            """;

    @TempDir static Path directory;

    @BeforeAll
    static void buildJars() throws IOException {
        buildJar("old", "Api", OLD_API);
        buildJar("new", "Api", NEW_API);
        Path services = Files.createDirectories(directory.resolve("plugin/META-INF/services"));
        Files.writeString(services.resolve("Service"), "# A comment.\nProvider\n");
        buildJar("plugin", "Entry", PLUGIN);
    }

    @Test
    void testOnlyTheNewerJavaApiFailsAgainstTheOriginalApi() throws IOException {
        assertThat(findProblems("old"))
                .containsExactly("Missing member java/util/List.getFirst:()Ljava/lang/Object;");
    }

    @Test
    void testEveryReachableIncompatibilityIsReported() throws IOException {
        assertThat(findProblems("new"))
                .containsExactlyInAnyOrder(
                        "Missing member java/util/List.getFirst:()Ljava/lang/Object;",
                        "Missing member Api.field:I",
                        "Missing member Api.call:(Ljava/lang/String;)V",
                        "Missing member Api$Function.apply:()V",
                        "Changed between static and instance Api.becomesInstance:()V",
                        "Changed between class and interface Api$BecomesClass",
                        "Inaccessible member Api.becomesPrivate:()V",
                        "Extended final class Api$BecomesFinal",
                        "Unimplemented method Api$Callback.added:()V",
                        "Missing class Api$Direct",
                        "Missing class Api$Dispatched",
                        "Missing class Api$CalledBack",
                        "Missing class Api$Initialized",
                        "Missing class Api$Provided",
                        "Missing class Api$Reflected");
    }

    @Test
    void testExclusionCoversOnlyItsReferencesAndMustBeUsed() throws IOException {
        assertThat(
                        findProblems(
                                "new",
                                new Exclusion("Entry.run:", "ByReflection", "Applies."),
                                new Exclusion("Entry.run:", "Api$Direct", "Has another referrer.")))
                .doesNotContain("Missing class Api$Reflected")
                .contains("Missing class Api$Direct", "Unused exclusion Api$Direct");
    }

    private static List<String> findProblems(String api, Exclusion... exclusions)
            throws IOException {
        try (ClassArchive javaApi = ClassArchive.openJava11Api();
                ClassArchive apiJar = ClassArchive.openJar(directory.resolve(api + ".jar"));
                ClassArchive plugin = ClassArchive.openJar(directory.resolve("plugin.jar"))) {
            return LinkageChecker.findProblems(
                            plugin, "Entry"::equals, List.of(javaApi, apiJar), List.of(exclusions))
                    .stream()
                    .map(problem -> problem.reason() + " " + problem.target())
                    .toList();
        }
    }

    private static void buildJar(String name, String className, String source) throws IOException {
        Path classes = Files.createDirectories(directory.resolve(name));
        Path sourceFile = Files.writeString(classes.resolve(className + ".java"), source);
        runTool("javac", "-proc:none", "-cp", directory.resolve("old"), "-d", classes, sourceFile);
        runTool("jar", "cf", directory.resolve(name + ".jar"), "-C", classes, ".");
    }

    private static void runTool(String tool, Object... arguments) {
        String[] texts = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, texts))
                .isZero();
    }
}
