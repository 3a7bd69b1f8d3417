package lootworks.plugin.crates;

import java.util.ArrayList;
import java.util.List;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Prop;
import lootworks.v1.CrateNpc;
import lootworks.v1.CrateOffset;
import net.kyori.adventure.text.Component;

/** Props that float before a player, placed from where that player stood when they appeared. */
final class Stage {
    private static final double EYE_HEIGHT = 1.62;
    private static final double SIGHT = 12;

    private final GamePlayer player;
    private final Place feet;
    private final List<Prop> props = new ArrayList<>();

    Stage(GamePlayer player, Place feet) {
        this.player = player;
        this.feet = feet;
    }

    static CrateOffset offset(double right, double up, double ahead) {
        return CrateOffset.newBuilder().setX(right).setY(up).setZ(ahead).build();
    }

    Place origin() {
        return feet;
    }

    boolean isLeftBehind() {
        return player.place().distance(feet) > SIGHT;
    }

    void item(CrateOffset offset, GameItem item, Runnable clicked) {
        props.add(player.showItem(at(offset, 0), item, clicked));
    }

    /** Shows lines downward, with the last one at the offset. */
    void text(CrateOffset offset, double raise, List<Component> lines) {
        for (int i = 0; i < lines.size(); i++) {
            props.add(
                    player.showText(
                            at(offset, raise + 0.25 * (lines.size() - 1 - i)), lines.get(i)));
        }
    }

    void figure(CrateNpc npc) {
        props.add(
                player.showFigure(
                        at(npc.getOffset(), 0), Text.coloured(npc.getName()), npc.getSkin()));
    }

    void clear() {
        props.forEach(Prop::remove);
        props.clear();
    }

    private Place at(CrateOffset offset, double raise) {
        return feet.facing(offset.getX(), EYE_HEIGHT + offset.getY() + raise, offset.getZ());
    }
}
