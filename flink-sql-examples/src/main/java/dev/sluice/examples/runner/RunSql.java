package dev.sluice.examples.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The main class of {@code ./run-sql}. */
public final class RunSql {

    private RunSql() {}

    public static void main(String[] args) {
        // Scripts are UTF-8 whatever the locale, so the output must be UTF-8 too.
        System.exit(
                run(
                        args,
                        new PrintStream(System.out, true, UTF_8),
                        new PrintStream(System.err, true, UTF_8)));
    }

    static int run(String[] args, PrintStream out, PrintStream err) {
        if (args.length > 1 || (args.length == 1 && args[0].startsWith("-"))) {
            err.println("Usage: ./run-sql [FILE.sql]");
            return 2;
        }
        boolean isTour = args.length == 0;
        Path file =
                isTour
                        ? Path.of(
                                System.getProperty("sluice.root"),
                                "flink-sql-examples",
                                "sql",
                                "tour.sql")
                        : Path.of(args[0]);
        String script;
        try {
            script = Files.readString(file);
        } catch (IOException e) {
            err.println(
                    "Cannot read "
                            + file
                            + " as UTF-8 text ("
                            + e.getClass().getSimpleName()
                            + ").");
            return 2;
        }
        ProgressReporter progress = new ProgressReporter(err);
        // The tour must never write to an existing server.
        try (LocalServers servers = new LocalServers(!isTour, progress)) {
            new ScriptRunner(servers, out, progress).run(script);
            return 0;
        } catch (ScriptException e) {
            err.println(file.getFileName() + ": " + e.getMessage());
            return 1;
        }
    }
}
