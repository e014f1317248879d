package dev.sluice.it.linkage;

/**
 * References that the check neither follows nor reports, because they never run or fail harmlessly.
 *
 * @param referrerPrefix matches the internal name of the referring class, a dot and its method
 * @param targetPrefix matches the referenced class or member likewise
 */
record Exclusion(String referrerPrefix, String targetPrefix, String reason) {
    boolean matches(String referrer, String target) {
        return referrer.startsWith(referrerPrefix) && target.startsWith(targetPrefix);
    }
}
