/** A fake OceanBase server that implements OBKV, and a real HBase to validate it against. */
@NullMarked
package dev.sluice.servers.obhbase;

import org.jspecify.annotations.NullMarked;
