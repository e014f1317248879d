package dev.sluice.it.linkage;

import static java.util.Objects.requireNonNull;

import dev.sluice.it.linkage.ClassInfo.Member;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the references in a jar's reachable methods that do not resolve, by rapid type analysis.
 *
 * <p>Every method of an entry class is reachable, and so is each service provider. A virtual call
 * reaches the overrides in instantiated classes, and the platform may call any method that
 * overrides one of its own. Reflection is followed only from a class literal or a string constant
 * that names a bundled class, to its no-argument constructor.
 */
final class LinkageChecker {
    private static final String DEFAULT_CONSTRUCTOR = "<init>:()V";
    private static final Pattern CLASS_IN_DESCRIPTOR = Pattern.compile("L([^;]+);");
    private static final Set<String> SIGNATURE_POLYMORPHIC_OWNERS =
            Set.of("java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle");

    private final ClassArchive jar;
    private final ClassHierarchy hierarchy;
    private final List<Exclusion> exclusions;
    private final Set<Exclusion> usedExclusions = new HashSet<>();
    private final Deque<Member> pendingMethods = new ArrayDeque<>();
    private final Map<String, String> callers = new HashMap<>();
    private final Set<ClassInfo> loadedClasses = new HashSet<>();
    private final Set<ClassInfo> initializedClasses = new HashSet<>();
    private final Map<ClassInfo, Set<ClassInfo>> instantiatedSubtypes = new HashMap<>();
    private final Map<ClassInfo, Map<String, String>> virtualCallers = new HashMap<>();
    private final Map<List<String>, LinkageProblem> problems = new LinkedHashMap<>();

    private LinkageChecker(
            ClassArchive jar, List<ClassArchive> platform, List<Exclusion> exclusions) {
        this.jar = jar;
        this.exclusions = exclusions;
        this.hierarchy =
                new ClassHierarchy(Stream.concat(platform.stream(), Stream.of(jar)).toList());
    }

    /**
     * Checks {@code jar} against itself and {@code platform} alone.
     *
     * @param isEntryClass selects the entry classes by internal name
     * @param exclusions the references to skip; one that matches none is a problem too
     */
    static List<LinkageProblem> findProblems(
            ClassArchive jar,
            Predicate<String> isEntryClass,
            List<ClassArchive> platform,
            List<Exclusion> exclusions) {
        LinkageChecker checker = new LinkageChecker(jar, platform, exclusions);
        jar.getClassNames().stream().filter(isEntryClass).sorted().forEach(checker::addEntryClass);
        jar.getServiceProviders()
                .forEach((file, providers) ->
                        providers.forEach(provider ->
                                checker.loadClass(provider, file)
                                        .ifPresent(type ->
                                                checker.constructReflectively(type, file))));
        while (!checker.pendingMethods.isEmpty()) {
            Member method = checker.pendingMethods.remove();
            String referrer = method.toString();
            requireNonNull(method.method())
                    .code()
                    .ifPresent(code ->
                            code.forEach(element -> checker.checkInstruction(element, referrer)));
        }
        List<LinkageProblem> result = new ArrayList<>(checker.problems.values());
        for (Exclusion exclusion : exclusions) {
            if (!checker.usedExclusions.contains(exclusion)) {
                result.add(
                        new LinkageProblem(
                                "Unused exclusion",
                                exclusion.targetPrefix(),
                                List.of(exclusion.referrerPrefix())));
            }
        }
        return result;
    }

    private void addEntryClass(String name) {
        ClassInfo type = loadClass(name, name).orElseThrow();
        for (Member member : type.getMembers()) {
            // Reflection, as in serialization, loads the types in every declared signature.
            loadDescriptor(member.signature().substring(member.signature().indexOf(':')), name);
            markReachable(member, name);
        }
        for (ClassInfo ancestor : hierarchy.getAncestors(type)) {
            ancestor.getMembers().stream()
                    .filter(Member::isVirtual)
                    .forEach(inherited -> checkOverride(type, inherited));
        }
        instantiate(type, name);
    }

    private void checkOverride(ClassInfo type, Member inherited) {
        Member selected = hierarchy.resolveMember(type, inherited.signature()).orElseThrow();
        if (selected.has(AccessFlag.ABSTRACT) && !type.has(AccessFlag.ABSTRACT)) {
            report("Unimplemented method", selected.toString(), type.getName());
        } else if (inherited.has(AccessFlag.FINAL) && selected.owner() != inherited.owner()) {
            report("Overridden final method", inherited.toString(), type.getName());
        }
    }

    private void checkInstruction(CodeElement element, String referrer) {
        switch (element) {
            case InvokeInstruction call -> {
                Opcode opcode = call.opcode();
                String owner = call.owner().asInternalName();
                checkOwnerKind(owner, call.isInterface(), referrer);
                checkMember(
                        owner,
                        call.name() + ":" + call.type(),
                        opcode == Opcode.INVOKESTATIC,
                        opcode == Opcode.INVOKEVIRTUAL || opcode == Opcode.INVOKEINTERFACE,
                        referrer);
            }
            case FieldInstruction access ->
                    checkMember(
                            access.owner().asInternalName(),
                            access.name() + ":" + access.type(),
                            access.opcode() == Opcode.GETSTATIC
                                    || access.opcode() == Opcode.PUTSTATIC,
                            false,
                            referrer);
            case InvokeDynamicInstruction call -> checkDynamicCall(call, referrer);
            case ConstantInstruction constant -> checkConstant(constant.constantValue(), referrer);
            case NewObjectInstruction creation ->
                    loadClass(creation.className().asInternalName(), referrer)
                            .ifPresent(type -> instantiate(type, referrer));
            case TypeCheckInstruction check -> loadType(check.type().asSymbol(), referrer);
            case NewReferenceArrayInstruction array ->
                    loadType(array.componentType().asSymbol(), referrer);
            case NewMultiArrayInstruction array -> loadType(array.arrayType().asSymbol(), referrer);
            case ExceptionCatch handler ->
                    handler.catchType().ifPresent(type -> loadType(type.asSymbol(), referrer));
            default -> {}
        }
    }

    private void checkDynamicCall(InvokeDynamicInstruction call, String referrer) {
        loadDescriptor(call.type().stringValue(), referrer);
        checkConstant(call.bootstrapMethod(), referrer);
        call.bootstrapArgs().forEach(argument -> checkConstant(argument, referrer));
        if (call.bootstrapMethod().owner().displayName().equals("LambdaMetafactory")) {
            String signature =
                    call.name()
                            + ":"
                            + ((MethodTypeDesc) call.bootstrapArgs().getFirst()).descriptorString();
            checkMember(
                    toInternalName(call.typeSymbol().returnType()),
                    signature,
                    false,
                    false,
                    referrer);
        }
    }

    private void checkConstant(ConstantDesc constant, String referrer) {
        switch (constant) {
            case ClassDesc type -> {
                loadType(type, referrer);
                jar.findClass(toInternalName(type))
                        .ifPresent(bundled -> constructReflectively(bundled, referrer));
            }
            case String text ->
                    jar.findClass(text.replace('.', '/'))
                            .ifPresent(bundled -> constructReflectively(bundled, referrer));
            case MethodTypeDesc type -> loadDescriptor(type.descriptorString(), referrer);
            case DirectMethodHandleDesc handle -> checkMethodHandle(handle, referrer);
            default -> {}
        }
    }

    private void checkMethodHandle(DirectMethodHandleDesc handle, String referrer) {
        String owner = toInternalName(handle.owner());
        String kind = handle.kind().name();
        checkOwnerKind(owner, handle.isOwnerInterface(), referrer);
        if (handle.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
            loadClass(owner, referrer).ifPresent(type -> instantiate(type, referrer));
        }
        checkMember(
                owner,
                handle.methodName() + ":" + handle.lookupDescriptor(),
                kind.contains("STATIC"),
                kind.contains("VIRTUAL"),
                referrer);
    }

    private void checkOwnerKind(String owner, boolean expectsInterface, String referrer) {
        hierarchy
                .findClass(owner)
                .filter(type -> type.has(AccessFlag.INTERFACE) != expectsInterface)
                .ifPresent(_ -> report("Changed between class and interface", owner, referrer));
    }

    private void checkMember(
            String ownerName,
            String signature,
            boolean isStatic,
            boolean isVirtualCall,
            String referrer) {
        if (ownerName.startsWith("[")) {
            loadDescriptor(ownerName, referrer);
            return;
        }
        ClassInfo owner = loadClass(ownerName, referrer).orElse(null);
        if (owner == null) {
            return;
        }
        Member member = hierarchy.resolveMember(owner, signature).orElse(null);
        if (member == null) {
            if (!SIGNATURE_POLYMORPHIC_OWNERS.contains(ownerName)
                    || !isPolymorphic(owner, signature)) {
                report("Missing member", ownerName + "." + signature, referrer);
            }
        } else if (member.has(AccessFlag.STATIC) != isStatic) {
            report("Changed between static and instance", member.toString(), referrer);
        } else if (!isBundled(member.owner())
                && !member.has(AccessFlag.PUBLIC)
                && !member.has(AccessFlag.PROTECTED)) {
            report("Inaccessible member", member.toString(), referrer);
        } else {
            if (isStatic) {
                initialize(member.owner(), referrer);
            }
            markReachable(member, referrer);
            if (isVirtualCall
                    && getVirtualCallers(owner).putIfAbsent(signature, referrer) == null) {
                getInstantiatedSubtypes(owner).forEach(type -> dispatch(type, signature, referrer));
            }
        }
    }

    private static boolean isPolymorphic(ClassInfo owner, String signature) {
        String prefix = signature.substring(0, signature.indexOf(':')) + ":([Ljava/lang/Object;)";
        return owner.getMembers().stream()
                .anyMatch(member -> member.signature().startsWith(prefix));
    }

    private void constructReflectively(ClassInfo type, String referrer) {
        Optional<Member> constructor = type.findMember(DEFAULT_CONSTRUCTOR);
        if (constructor.isPresent()
                && !type.has(AccessFlag.ABSTRACT)
                && loadClass(type.getName(), referrer).isPresent()) {
            instantiate(type, referrer);
            markReachable(constructor.get(), referrer);
        }
    }

    private void instantiate(ClassInfo type, String referrer) {
        if (!isBundled(type) || getInstantiatedSubtypes(type).contains(type)) {
            return;
        }
        initialize(type, referrer);
        for (ClassInfo ancestor : hierarchy.getAncestors(type)) {
            getInstantiatedSubtypes(ancestor).add(type);
            if (isBundled(ancestor)) {
                getVirtualCallers(ancestor)
                        .forEach((signature, caller) -> dispatch(type, signature, caller));
            } else {
                ancestor.getMembers().stream()
                        .filter(Member::isVirtual)
                        .forEach(callback -> dispatch(type, callback.signature(), referrer));
            }
        }
    }

    private void dispatch(ClassInfo receiver, String signature, String referrer) {
        hierarchy
                .resolveMember(receiver, signature)
                .ifPresent(method -> markReachable(method, referrer));
    }

    private void initialize(ClassInfo type, String referrer) {
        if (initializedClasses.add(type)) {
            for (ClassInfo ancestor : hierarchy.getAncestors(type)) {
                ancestor.findMember("<clinit>:()V")
                        .ifPresent(method -> markReachable(method, referrer));
            }
        }
    }

    private void markReachable(Member member, String caller) {
        if (member.method() != null
                && isBundled(member.owner())
                && callers.putIfAbsent(member.toString(), caller) == null) {
            pendingMethods.add(member);
        }
    }

    private void loadType(ClassDesc type, String referrer) {
        loadDescriptor(type.descriptorString(), referrer);
    }

    private void loadDescriptor(String descriptor, String referrer) {
        CLASS_IN_DESCRIPTOR
                .matcher(descriptor)
                .results()
                .forEach(match -> loadClass(match.group(1), referrer));
    }

    private Optional<ClassInfo> loadClass(String name, String referrer) {
        if (isExcluded(referrer, name)) {
            return Optional.empty();
        }
        Optional<ClassInfo> type = hierarchy.findClass(name);
        if (type.isEmpty()) {
            report("Missing class", name, referrer);
        } else if (loadedClasses.add(type.get())) {
            if (!name.equals(referrer)) {
                callers.putIfAbsent(name, referrer);
            }
            for (String supertype : type.get().getSupertypeNames()) {
                loadClass(supertype, name)
                        .filter(loaded -> loaded.has(AccessFlag.FINAL))
                        .ifPresent(_ -> report("Extended final class", supertype, name));
            }
        }
        return type;
    }

    private void report(String reason, String target, String referrer) {
        if (isExcluded(referrer, target)) {
            return;
        }
        Set<String> callPath = new LinkedHashSet<>();
        String caller = referrer;
        while (caller != null && callPath.add(caller)) {
            caller = callers.get(caller);
        }
        problems.putIfAbsent(
                List.of(target, referrer),
                new LinkageProblem(reason, target, List.copyOf(callPath)));
    }

    private boolean isExcluded(String referrer, String target) {
        for (Exclusion exclusion : exclusions) {
            if (exclusion.matches(referrer, target)) {
                usedExclusions.add(exclusion);
                return true;
            }
        }
        return false;
    }

    private boolean isBundled(ClassInfo type) {
        return jar.getClassNames().contains(type.getName());
    }

    private Set<ClassInfo> getInstantiatedSubtypes(ClassInfo type) {
        return instantiatedSubtypes.computeIfAbsent(type, _ -> new LinkedHashSet<>());
    }

    /** Returns the first caller of each signature that is called virtually on {@code type}. */
    private Map<String, String> getVirtualCallers(ClassInfo type) {
        return virtualCallers.computeIfAbsent(type, _ -> new LinkedHashMap<>());
    }

    private static String toInternalName(ClassDesc type) {
        String descriptor = type.descriptorString();
        return type.isClassOrInterface()
                ? descriptor.substring(1, descriptor.length() - 1)
                : descriptor;
    }
}
