package dev.sluice.it.upgrade;

import org.junit.jupiter.api.Tag;

/** Restores the fixtures that {@link UpgradeITCase} omits to save time. */
@Tag("long")
class RemainingUpgradeITCase extends UpgradeITCase {

    @Override
    boolean isSelected(Fixture fixture) {
        return !super.isSelected(fixture);
    }
}
