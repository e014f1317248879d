package dev.sluice.common.testing;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.CanBeAnnotated;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.junit.jupiter.api.Test;

/** The architecture rules of every connector. Each connector's ArchitectureTest extends this. */
public abstract class ConnectorRules {
    /** A layer may use those after it. The empty name is the connector's root package. */
    private static final List<List<String>> LAYERS =
            List.of(
                    List.of(".table.."),
                    List.of(""),
                    List.of(".source..", ".sink..", ".lookup.."),
                    List.of(".query.."),
                    List.of(".converter.."),
                    List.of(".schema.."),
                    List.of(".client.."));

    /** Flink's internal API that is in use, because no public API serves. */
    private static final Set<String> ALLOWED_INTERNAL_FLINK_API =
            Set.of(
                    // Tells whether a string is still a Java string, which the JDK encodes several
                    // times faster.
                    "org.apache.flink.table.data.binary.BinaryStringData",
                    // Unwraps the exceptions of futures.
                    "org.apache.flink.util.ExceptionUtils",
                    // Partitions by key without keyed state.
                    "org.apache.flink.streaming.api.datastream.DataStream#getTransformation",
                    // The Druid sink derives its commit trigger from the job's boundedness and
                    // settings.
                    "org.apache.flink.api.dag.Transformation",
                    "org.apache.flink.streaming.api.environment.StreamExecutionEnvironment#getConfiguration",
                    "org.apache.flink.streaming.api.transformations.WithBoundedness",
                    // Part of the signatures that Druid's pre-commit operator inherits.
                    "org.apache.flink.streaming.api.operators.StreamingRuntimeContext",
                    "org.apache.flink.streaming.runtime.streamrecord.StreamRecord");

    private static final String COMMON = "dev.sluice.common";

    private final String root;
    private final JavaClasses classes;
    private final JavaClasses classesWithCommon;

    protected ConnectorRules(String root) {
        this.root = root;
        this.classesWithCommon =
                new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .withImportOption(location -> !location.contains("-tests.jar"))
                        .importPackages(root, COMMON);
        this.classes = classesWithCommon.that(resideInAPackage(root + ".."));
    }

    @Test
    void testPackagesDependOneWay() {
        List<String> above = new ArrayList<>();
        for (List<String> layer : LAYERS) {
            List<String> packages = layer.stream().map(name -> root + name).toList();
            for (String one : packages) {
                String[] forbidden =
                        Stream.concat(
                                        above.stream(),
                                        packages.stream().filter(other -> !other.equals(one)))
                                .toArray(String[]::new);
                noClasses()
                        .that()
                        .resideInAPackage(one)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(forbidden)
                        .allowEmptyShould(true)
                        .check(classes);
            }
            above.addAll(packages);
        }
        noClasses().should().resideOutsideOfPackages(above.toArray(String[]::new)).check(classes);
        slices().matching(root + ".(**)").should().beFreeOfCycles().check(classes);
    }

    @Test
    void testClientIsIndependentOfFlink() {
        noClasses()
                .that()
                .resideInAPackage(root + ".client..")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.apache.flink..")
                                .and(resideOutsideOfPackage("org.apache.flink.annotation")))
                .check(classes);
    }

    @Test
    void testNoOtherConnectorIsUsed() {
        String[] others =
                Stream.of("iotdb", "druid", "obhbase")
                        .map(name -> "dev.sluice." + name)
                        .filter(name -> !name.equals(root))
                        .map(name -> name + "..")
                        .toArray(String[]::new);
        noClasses().should().dependOnClassesThat().resideInAnyPackage(others).check(classes);
    }

    @Test
    void testNoUtilPackageExists() {
        noClasses().should().resideInAnyPackage("..util..", "..utils..").check(classes);
    }

    @Test
    void testPublicClassesDeclareTheirStability() {
        classes()
                .that()
                .arePublic()
                .and()
                .areTopLevelClasses()
                .should()
                .beAnnotatedWith(PublicEvolving.class)
                .orShould()
                .beAnnotatedWith(Internal.class)
                .check(classesWithCommon);
    }

    @Test
    void testOnlyListedInternalFlinkApiIsUsed() {
        Set<String> internalApi = new TreeSet<>();
        for (JavaClass type : classesWithCommon) {
            type.getDirectDependenciesFromSelf().stream()
                    .map(Dependency::getTargetClass)
                    .filter(target -> isInternalToFlink(target, target))
                    .forEach(target -> internalApi.add(target.getName()));
            type.getAccessesFromSelf().stream()
                    .flatMap(access -> access.getTarget().resolveMember().stream())
                    .filter(member -> isInternalToFlink(member, member.getOwner()))
                    .forEach(member ->
                            internalApi.add(member.getOwner().getName() + "#" + member.getName()));
        }

        assertThat(internalApi).isNotEmpty().isSubsetOf(ALLOWED_INTERNAL_FLINK_API);
    }

    private static boolean isInternalToFlink(CanBeAnnotated element, JavaClass owner) {
        return owner.getName().startsWith("org.apache.flink.")
                && element.isAnnotatedWith(Internal.class);
    }
}
