package dev.sluice.it.linkage;

import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.reflect.AccessFlag;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A class file, with its methods and fields indexed by signature. */
final class ClassInfo {
    /**
     * A method or field.
     *
     * @param signature the name, a colon and the descriptor
     * @param method null for a field
     */
    record Member(ClassInfo owner, String signature, int flags, @Nullable MethodModel method) {
        boolean has(AccessFlag flag) {
            return (flags & flag.mask()) != 0;
        }

        boolean isVirtual() {
            return method != null
                    && !has(AccessFlag.STATIC)
                    && !has(AccessFlag.PRIVATE)
                    && !signature.startsWith("<");
        }

        @Override
        public String toString() {
            return owner.getName() + "." + signature;
        }
    }

    private final ClassModel model;
    private final Map<String, Member> members = new LinkedHashMap<>();
    private final Map<String, String> genericSignatures = new HashMap<>();

    ClassInfo(ClassModel model) {
        this.model = model;
        model.fields()
                .forEach(field ->
                        addMember(
                                field.fieldName() + ":" + field.fieldType(),
                                field.flags().flagsMask(),
                                field));
        model.methods()
                .forEach(method ->
                        addMember(
                                method.methodName() + ":" + method.methodType(),
                                method.flags().flagsMask(),
                                method));
    }

    String getName() {
        return model.thisClass().asInternalName();
    }

    boolean has(AccessFlag flag) {
        return (model.flags().flagsMask() & flag.mask()) != 0;
    }

    /** Returns the superclass, if any, and then the direct interfaces. */
    List<String> getSupertypeNames() {
        return Stream.concat(model.superclass().stream(), model.interfaces().stream())
                .map(ClassEntry::asInternalName)
                .toList();
    }

    boolean hasAnnotation(Class<?> annotation) {
        return model.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
                .flatMap(attribute -> attribute.annotations().stream())
                .anyMatch(
                        present -> present.className().equalsString(annotation.descriptorString()));
    }

    /** Returns the signature of {@code member} with its type arguments. */
    String getGenericSignature(Member member) {
        return genericSignatures.getOrDefault(member.signature(), member.signature());
    }

    Collection<Member> getMembers() {
        return members.values();
    }

    Optional<Member> findMember(String signature) {
        return Optional.ofNullable(members.get(signature));
    }

    private void addMember(String signature, int flags, AttributedElement element) {
        MethodModel method = element instanceof MethodModel methodModel ? methodModel : null;
        members.put(signature, new Member(this, signature, flags, method));
        element.findAttribute(Attributes.signature())
                .ifPresent(generic ->
                        genericSignatures.put(signature, generic.signature().stringValue()));
    }
}
