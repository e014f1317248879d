package dev.sluice.obhbase.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.obhbase.client.RowKey;
import dev.sluice.obhbase.converter.RowMutation;
import dev.sluice.obhbase.converter.RowMutation.FamilyMutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Put;
import org.jspecify.annotations.Nullable;

/**
 * Merges a batch's mutations of one family into three requests, each internally unordered.
 *
 * <p>A server gives all operations of a request one timestamp, and uses its fast path only for a
 * request of puts. So mutations are processed in reverse, superseded ones are dropped, and the rest
 * are grouped by kind. A cell's delete is sent last unless a put must follow it, so that a row
 * whose put is rejected has deleted nothing.
 */
final class MutationMerger {
    final List<Delete> deletesBefore = new ArrayList<>();
    final List<Put> puts = new ArrayList<>();
    final List<Delete> deletesAfter = new ArrayList<>();

    private final byte[] family;

    MutationMerger(String name, int familyIndex, List<RowMutation> mutations) {
        this.family = name.getBytes(UTF_8);
        Map<RowKey, RowMergeState> rowStates = new HashMap<>(mutations.size() * 2);
        for (RowMutation mutation : mutations) {
            rowStates.computeIfAbsent(mutation.getKey(), key -> new RowMergeState())
                    .mutationCount++;
        }
        for (int i = mutations.size() - 1; i >= 0; i--) {
            RowMutation mutation = mutations.get(i);
            mergeMutation(
                    mutation,
                    mutation.getFamilyMutation(familyIndex),
                    requireNonNull(rowStates.get(mutation.getKey())));
        }
        Collections.reverse(puts);
    }

    private void mergeMutation(RowMutation mutation, FamilyMutation cells, RowMergeState rowState) {
        long version = mutation.getVersion();
        if (version <= rowState.clearedUpTo) {
            return;
        }
        byte[] key = mutation.getKey().getBytes();
        Put put = new Put(key);
        for (int i = 0; i < cells.getCellCount(); i++) {
            byte[] qualifier = cells.getQualifier(i);
            byte[] value = cells.getValue(i);
            CellMergeState cell = rowState.getCellState(qualifier);
            if (value == null) {
                addDelete(key, qualifier, version, cell);
            } else if (cell == null
                    || (version > cell.deletedUpTo && cell.putVersions.add(version))) {
                put.addColumn(family, qualifier, version, value);
            }
        }
        if (!put.isEmpty()) {
            puts.add(mutation.getTtl() == RowMutation.NO_TTL ? put : put.setTTL(mutation.getTtl()));
        }
        if (cells.clearsFamily()) {
            deletesBefore.add(new Delete(key).addFamily(family, version));
            rowState.clearedUpTo = version;
        }
    }

    private void addDelete(
            byte[] key, byte[] qualifier, long version, @Nullable CellMergeState cell) {
        if (cell != null && version <= cell.deletedUpTo) {
            return;
        }
        List<Delete> deletes =
                cell == null || cell.putVersions.isEmpty() ? deletesAfter : deletesBefore;
        // Older servers need one request for each Delete, so the cells of a row share one.
        if (deletes.isEmpty() || !Arrays.equals(deletes.get(deletes.size() - 1).getRow(), key)) {
            deletes.add(new Delete(key));
        }
        deletes.get(deletes.size() - 1).addColumns(family, qualifier, version);
        if (cell != null) {
            cell.deletedUpTo = version;
        }
    }

    /** The effect of the later mutations of a key. */
    private static final class RowMergeState {
        int mutationCount;
        long clearedUpTo = -1;
        private @Nullable Map<ByteBuffer, CellMergeState> cells;

        /** Returns null for a key with one mutation, which needs no state. */
        @Nullable CellMergeState getCellState(byte[] qualifier) {
            if (mutationCount == 1) {
                return null;
            }
            if (cells == null) {
                cells = new HashMap<>();
            }
            return cells.computeIfAbsent(ByteBuffer.wrap(qualifier), name -> new CellMergeState());
        }
    }

    private static final class CellMergeState {
        final Set<Long> putVersions = new HashSet<>();
        long deletedUpTo = -1;
    }
}
