package dev.sluice.it.contract;

/** How a job's statements reach the runtime. Each mode calls a connector differently. */
enum ExecutionMode {
    STREAMING,
    BATCH,
    /** In streaming mode: {@code COMPILE PLAN}, then {@code EXECUTE PLAN} in a new session. */
    COMPILED_PLAN
}
