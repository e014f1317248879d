package dev.sluice.it.linkage;

import dev.sluice.it.linkage.ClassInfo.Member;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Class lookup and member resolution on a class path, after JVMS 5.4.3 and 5.4.6. */
final class ClassHierarchy {
    private final List<ClassArchive> classPath;
    private final Map<String, Optional<ClassInfo>> classes = new HashMap<>();
    private final Map<ClassInfo, List<ClassInfo>> ancestors = new HashMap<>();

    ClassHierarchy(List<ClassArchive> classPath) {
        this.classPath = classPath;
    }

    Optional<ClassInfo> findClass(String name) {
        return classes.computeIfAbsent(
                name,
                _ ->
                        classPath.stream()
                                .flatMap(archive -> archive.findClass(name).stream())
                                .findFirst());
    }

    /** Returns {@code type} and its supertypes that exist: classes bottom-up, then interfaces. */
    List<ClassInfo> getAncestors(ClassInfo type) {
        List<ClassInfo> result = ancestors.get(type);
        if (result == null) {
            Set<ClassInfo> supertypes = new LinkedHashSet<>();
            for (String name : type.getSupertypeNames()) {
                findClass(name).ifPresent(supertype -> supertypes.addAll(getAncestors(supertype)));
            }
            result = new ArrayList<>(supertypes);
            result.sort(Comparator.comparing(supertype -> supertype.has(AccessFlag.INTERFACE)));
            result.addFirst(type);
            ancestors.put(type, result);
        }
        return result;
    }

    /** Returns the names of all supertypes of {@code type}, including those that do not exist. */
    List<String> getAllSupertypeNames(ClassInfo type) {
        return getAncestors(type).stream()
                .flatMap(ancestor -> ancestor.getSupertypeNames().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Returns the member that a reference to {@code type} with {@code signature} resolves to. */
    Optional<Member> resolveMember(ClassInfo type, String signature) {
        if (signature.startsWith("<")) {
            return type.findMember(signature);
        }
        List<Member> candidates = new ArrayList<>();
        for (ClassInfo ancestor : getAncestors(type)) {
            Optional<Member> member = ancestor.findMember(signature);
            if (member.isEmpty()) {
                continue;
            }
            if (ancestor == type
                    || !ancestor.has(AccessFlag.INTERFACE)
                    || member.get().method() == null) {
                return member;
            }
            if (member.get().isVirtual()) {
                candidates.add(member.get());
            }
        }
        // Of the maximally specific interface methods, a default method takes precedence.
        return candidates.stream()
                .filter(member -> candidates.stream().noneMatch(other -> overrides(other, member)))
                .min(Comparator.comparing(member -> member.has(AccessFlag.ABSTRACT)));
    }

    private boolean overrides(Member method, Member other) {
        return method.owner() != other.owner()
                && getAncestors(method.owner()).contains(other.owner());
    }
}
