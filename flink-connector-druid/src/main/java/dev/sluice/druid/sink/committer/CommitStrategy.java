package dev.sluice.druid.sink.committer;

import dev.sluice.druid.sink.committable.DruidCommittable;
import java.io.IOException;
import java.util.Optional;

/** Makes the commit attempts of an ingestion mode. Each attempt is a task with its own id. */
interface CommitStrategy {
    /**
     * Starts an attempt whose task does not exist yet.
     *
     * @param failureCount the number of failed attempts of this committer
     * @return the error, if the attempt failed; it may have published nonetheless
     */
    Optional<String> startAttempt(DruidCommittable committable, String taskId, int failureCount)
            throws IOException;

    /** Resumes an attempt that an earlier run of the job started. */
    Optional<String> resumeAttempt(DruidCommittable committable, String taskId) throws IOException;

    /** Deletes the files of a committable that will never be published. */
    default void abortCommit(DruidCommittable committable) throws IOException {}
}
