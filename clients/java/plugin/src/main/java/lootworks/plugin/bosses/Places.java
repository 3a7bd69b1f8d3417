package lootworks.plugin.bosses;

import java.util.Optional;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossLocation;

/** Converts between the plugin's places and the cluster's. */
final class Places {
    private Places() {}

    /** Returns nothing for a location that names no world, unless {@code known} has one. */
    static Optional<Place> of(BossLocation location, Optional<Place> known) {
        return Optional.of(location.getWorld())
                .filter(world -> !world.isEmpty())
                .or(() -> known.map(Place::world))
                .map(
                        world ->
                                new Place(
                                        world,
                                        location.getX(),
                                        location.getY(),
                                        location.getZ(),
                                        (float) location.getYaw(),
                                        (float) location.getPitch()));
    }

    static Optional<Place> of(BossLocation location) {
        return of(location, Optional.empty());
    }

    static BossLocation location(Place place) {
        return BossLocation.newBuilder()
                .setWorld(place.world())
                .setX(place.x())
                .setY(place.y())
                .setZ(place.z())
                .setYaw(place.yaw())
                .setPitch(place.pitch())
                .build();
    }
}
