package dev.sluice.servers.druid;

import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.TempDirectory;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** The class path of Druid 37 without its SQL layer, whose modules are replaced by empty ones. */
final class Druid37Classpath {
    private static final List<String> MODULES =
            List.of(
                    "msq.guice.IndexerMemoryManagementModule",
                    "msq.guice.MSQDurableStorageModule",
                    "msq.guice.MSQExternalDataSourceModule",
                    "msq.guice.MSQIndexingModule",
                    "msq.guice.MSQSqlModule",
                    "msq.guice.SqlTaskModule",
                    "msq.dart.guice.DartControllerMemoryManagementModule",
                    "msq.dart.guice.DartControllerModule",
                    "msq.dart.guice.DartWorkerMemoryManagementModule",
                    "msq.dart.guice.DartWorkerModule",
                    "sql.calcite.schema.MetadataSegmentView",
                    "sql.guice.SqlModule");

    private static final String EMPTY_MODULE =
            """
            package org.apache.druid.%s;
            public class %s implements com.google.inject.Module {
                public void configure(com.google.inject.Binder binder) {}
            }
            """;

    private Druid37Classpath() {}

    static List<Path> createClassPath(TempDirectory tempDirectory) {
        List<Path> jars = ClasspathResolver.resolve("druid-37");
        Path classes = tempDirectory.resolve("modules");
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-d", classes.toString(), "-cp"));
        arguments.add(
                jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        for (String module : MODULES) {
            int dotIndex = module.lastIndexOf('.');
            String name = module.substring(dotIndex + 1);
            arguments.add(
                    tempDirectory
                            .writeFile(
                                    "modules/" + name + ".java",
                                    EMPTY_MODULE.formatted(module.substring(0, dotIndex), name))
                            .toString());
        }
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, arguments.toArray(String[]::new))
                != 0) {
            throw new IllegalStateException("Cannot compile the empty modules for Druid 37.");
        }
        return Stream.concat(Stream.of(classes), jars.stream()).toList();
    }
}
