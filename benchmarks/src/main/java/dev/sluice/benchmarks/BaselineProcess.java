package dev.sluice.benchmarks;

import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.TempDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a baseline implementation in a separate JVM with an isolated class path. */
public final class BaselineProcess {
    private static final Pattern RESULT = Pattern.compile("(?m)^seconds=(\\S+)$");

    private BaselineProcess() {}

    /**
     * Exits the JVM if this thread fails; the non-daemon threads of a client or of Flink would keep
     * it alive.
     */
    public static void exitOnFailure() {
        Thread.currentThread()
                .setUncaughtExceptionHandler((thread, failure) -> {
                    failure.printStackTrace();
                    System.exit(1);
                });
    }

    /**
     * Returns the duration that {@code mainClass} printed as {@code seconds=1.5}.
     *
     * @param classPathName the name of a POM for {@link ClasspathResolver}
     */
    public static double measureSeconds(
            String classPathName, String mainClass, List<String> arguments) {
        List<Path> jars = new ArrayList<>(ClasspathResolver.resolve(classPathName));
        jars.add(ChildJvm.getCodeSourcePath(BaselineProcess.class));
        try (TempDirectory tempDirectory = new TempDirectory("baseline")) {
            ChildJvm baseline =
                    tempDirectory.createJvm(
                            "baseline",
                            jars,
                            List.of("-Xmx2g"),
                            Stream.concat(Stream.of(mainClass), arguments.stream()).toList());
            baseline.start().awaitExit(Duration.ofMinutes(30));
            Matcher result = RESULT.matcher(baseline.readLog());
            if (!result.find()) {
                throw new IllegalStateException(mainClass + " failed:\n" + baseline.readLogTail());
            }
            return Double.parseDouble(result.group(1));
        }
    }
}
