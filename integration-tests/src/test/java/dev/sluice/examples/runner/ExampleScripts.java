package dev.sluice.examples.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.it.SharedServers;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Runs scripts as {@code ./run-sql} does, but on the IoTDB and Druid that the other tests share.
 */
public final class ExampleScripts {
    private static final ProgressReporter SILENT_REPORTER =
            new ProgressReporter(new PrintStream(OutputStream.nullOutputStream()));
    private static final Pattern SHARED_ADDRESS = Pattern.compile("localhost:(6667|8888)");

    static final Path EXAMPLES_MODULE =
            Path.of(System.getProperty("sluice.root"), "flink-sql-examples");

    /** Starts the fake OBKV server with the login that the examples use. */
    public static final LocalServers SERVERS = new LocalServers(false, SILENT_REPORTER);

    private ExampleScripts() {}

    /** Runs a script, and returns the tables that it printed. */
    static String runScript(String script) throws ScriptException {
        String redirected =
                SHARED_ADDRESS
                        .matcher(script)
                        .replaceAll(address ->
                                address.group(1).equals("6667")
                                        ? SharedServers.getIoTDB().getNodeUrls()
                                        : SharedServers.getDruid().getUrl());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new ScriptRunner(SERVERS, new PrintStream(out, true, UTF_8), SILENT_REPORTER)
                .run(redirected);
        return out.toString(UTF_8);
    }
}
