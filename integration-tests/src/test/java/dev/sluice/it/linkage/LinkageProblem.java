package dev.sluice.it.linkage;

import java.util.List;

/**
 * A reference that would throw a {@link LinkageError}.
 *
 * @param target the class or member that is referenced
 * @param callPath the referrer, followed by one chain of its callers
 */
record LinkageProblem(String reason, String target, List<String> callPath) {

    @Override
    public String toString() {
        return reason + " " + target + "\n    from " + String.join("\n    from ", callPath) + "\n";
    }
}
