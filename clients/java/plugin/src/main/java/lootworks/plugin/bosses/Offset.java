package lootworks.plugin.bosses;

import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import lootworks.plugin.platform.Place;

/** A step from one place to another, which boss files write as "x,y,z". */
record Offset(double x, double y, double z) {
    static Optional<Offset> parse(String text) {
        double[] numbers =
                Stream.of(text.split(",", -1))
                        .mapToDouble(part -> Fields.number(part).orElse(Double.NaN))
                        .toArray();
        return numbers.length == 3 && DoubleStream.of(numbers).allMatch(Double::isFinite)
                ? Optional.of(new Offset(numbers[0], numbers[1], numbers[2]))
                : Optional.empty();
    }

    Place from(Place origin) {
        return new Place(
                origin.world(),
                origin.x() + x,
                origin.y() + y,
                origin.z() + z,
                origin.yaw(),
                origin.pitch());
    }
}
