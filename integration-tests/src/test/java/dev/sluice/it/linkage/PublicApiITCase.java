package dev.sluice.it.linkage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.linkage.ClassInfo.Member;
import java.io.IOException;
import java.lang.reflect.AccessFlag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The shaded jars are binary compatible with the public API of every release, which {@link
 * PublicApiGenerator} lists in {@code src/test/resources/api}.
 */
class PublicApiITCase {
    static final Path LISTING_DIRECTORY =
            Path.of(System.getProperty("sluice.root"), "integration-tests/src/test/resources/api");

    @ParameterizedTest
    @MethodSource("dev.sluice.it.Artifacts#listAllJars")
    void testReleasedSignaturesResolve(Path jarFile) throws IOException {
        String connector = jarFile.getFileName().toString().split("-")[3];
        try (ClassArchive jar = ClassArchive.openJar(jarFile);
                Stream<Path> files = Files.list(LISTING_DIRECTORY)) {
            ClassHierarchy hierarchy = new ClassHierarchy(List.of(jar));
            List<Path> listings = files.toList();
            assertThat(listings).as("listings in %s", LISTING_DIRECTORY).isNotEmpty();
            for (Path listing : listings) {
                List<String> classBlocks =
                        Stream.of(Files.readString(listing).split("\\R\\R"))
                                .filter(block ->
                                        block.matches(
                                                "(?s)\\w+ dev/sluice/(common|"
                                                        + connector
                                                        + ")/.*"))
                                .toList();
                assertThat(classBlocks)
                        .anyMatch(block -> block.startsWith("class dev/sluice/" + connector));

                assertThat(
                                classBlocks.stream()
                                        .flatMap(block ->
                                                findIncompatibilities(
                                                        block.lines().toList(), hierarchy)
                                                        .stream()))
                        .as(
                                "incompatibilities of %s with %s",
                                jarFile.getFileName(), listing.getFileName())
                        .isEmpty();
            }
        }
    }

    /** Checks the {@code lines} of one class: its declaration, and then its entries. */
    private static List<String> findIncompatibilities(
            List<String> lines, ClassHierarchy hierarchy) {
        String declaration = lines.getFirst();
        ClassInfo type = hierarchy.findClass(declaration.split(" ")[1]).orElse(null);
        if (type == null
                || !type.has(AccessFlag.PUBLIC)
                || !formatDeclaration(type).equals(declaration)) {
            return List.of("Missing public " + declaration);
        }
        List<String> problems = new ArrayList<>();
        List<String> entries = lines.stream().skip(1).map(String::strip).toList();
        for (String entry : entries) {
            if (!entry.startsWith("#") && !isResolvable(entry, type, hierarchy)) {
                problems.add("Missing in " + type.getName() + ": " + entry);
            }
        }
        if (type.has(AccessFlag.INTERFACE)) {
            // A new abstract method would break the applications that implement the interface.
            type.getMembers().stream()
                    .filter(member ->
                            member.has(AccessFlag.ABSTRACT)
                                    && !entries.contains(formatMember(member)))
                    .forEach(member -> problems.add("New abstract method " + member));
        }
        return problems;
    }

    private static boolean isResolvable(String entry, ClassInfo type, ClassHierarchy hierarchy) {
        String name = entry.split(" ")[1];
        if (entry.startsWith("extends ")) {
            return hierarchy.getAllSupertypeNames(type).contains(name);
        }
        return hierarchy
                .resolveMember(type, name)
                .filter(member ->
                        member.has(AccessFlag.PUBLIC) && formatMember(member).equals(entry))
                .isPresent();
    }

    static String formatDeclaration(ClassInfo type) {
        return (type.has(AccessFlag.INTERFACE) ? "interface " : "class ") + type.getName();
    }

    static String formatMember(Member member) {
        return (member.has(AccessFlag.STATIC) ? "static " : "instance ") + member.signature();
    }
}
