package lootworks.plugin.skills;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Text;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.DeselectSkillGroup;
import lootworks.v1.GetSkillMenu;
import lootworks.v1.PlayerExperience;
import lootworks.v1.SelectSkillGroup;
import lootworks.v1.SkillClick;
import lootworks.v1.SkillGroupStanding;
import lootworks.v1.SkillMenu;
import lootworks.v1.SkillTile;
import net.kyori.adventure.text.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Draws the menus that the cluster describes, and carries out their clicks. */
final class SkillMenus {
    private static final Logger LOG = LoggerFactory.getLogger(SkillMenus.class);

    private final SkillSystem skills;
    private final LootworksPlugin plugin;

    /** Each group's permission, which the menus themselves tell. */
    private final Map<String, String> permissions = new ConcurrentHashMap<>();

    SkillMenus(SkillSystem skills) {
        this.skills = skills;
        plugin = skills.plugin;
    }

    Set<String> groups() {
        return permissions.keySet();
    }

    /** Opens a group's menu, or the main one for "". */
    void open(GamePlayer player, String group) {
        fetch(player, group, () -> true);
    }

    private void fetch(GamePlayer player, String group, BooleanSupplier wanted) {
        if (!plugin.isHere(player) || !wanted.getAsBoolean() || !plugin.isReachable(player)) {
            return;
        }
        List<String> sent = granted(player);
        PlayerExperience experience = Purchase.experienceOf(player);
        GetSkillMenu query =
                GetSkillMenu.newBuilder()
                        .setGroup(group)
                        .setExperience(experience)
                        .addAllPermissions(sent)
                        .build();
        plugin.onAnswer(
                plugin.cluster().skills().menu(player.id(), query),
                reply -> {
                    if (!reply.applied()) {
                        skills.messages.refuse(player, reply);
                        return;
                    }
                    reply.body().getTilesList().stream()
                            .filter(SkillTile::hasGroup)
                            .map(SkillTile::getGroup)
                            .forEach(
                                    standing ->
                                            permissions.put(
                                                    standing.getGroup(), standing.getPermission()));
                    if (!granted(player).equals(sent)) {
                        fetch(player, group, wanted);
                    } else if (wanted.getAsBoolean()) {
                        new Page(player, group, experience, reply.body()).show();
                    }
                });
    }

    private List<String> granted(GamePlayer player) {
        return permissions.values().stream()
                .filter(node -> !node.isEmpty() && player.has(node))
                .sorted()
                .toList();
    }

    /**
     * One drawing of a menu. It takes one click that changes something, and is then drawn again.
     */
    private final class Page {
        private final GamePlayer player;
        private final String group;
        private final PlayerExperience experience;
        private final Menu menu;
        private boolean busy;

        Page(GamePlayer player, String group, PlayerExperience experience, SkillMenu described) {
            this.player = player;
            this.group = group;
            this.experience = experience;
            menu = new Menu(Text.coloured(described.getTitle()), described.getSize() / 9);
            for (SkillTile tile : described.getTilesList()) {
                menu.button(
                        tile.getSlot(),
                        icon(tile),
                        click ->
                                clicked(
                                        tile,
                                        click == Click.LEFT
                                                ? tile.getLeftClick()
                                                : tile.getRightClick()));
            }
        }

        void show() {
            plugin.menus().show(player, menu);
        }

        private GameItem icon(SkillTile tile) {
            List<Component> lines =
                    Stream.concat(Stream.of(tile.getName()), tile.getLoreList().stream())
                            .map(Text::coloured)
                            .toList();
            try {
                return plugin.menus().icon(tile.getIcon(), lines);
            } catch (IllegalArgumentException e) {
                LOG.warn("This server does not know the icon {} of skills.yml.", tile.getIcon());
                return plugin.menus().icon("PAPER", lines);
            }
        }

        private void clicked(SkillTile tile, SkillClick click) {
            switch (click) {
                case SKILL_CLICK_SELECT -> change(() -> select(tile.getGroup()));
                case SKILL_CLICK_DESELECT -> change(() -> deselect(tile.getGroup()));
                case SKILL_CLICK_UPGRADE ->
                        change(() -> new Purchase(skills, player).buy(tile.getSkill(), experience));
                case SKILL_CLICK_OPEN_GROUP -> turnTo(tile.getGroup().getGroup());
                case SKILL_CLICK_REFRESH -> turnTo(group);
                case SKILL_CLICK_BACK -> turnTo("");
                case SKILL_CLICK_CLOSE -> plugin.menus().close(player);
                default -> {}
            }
        }

        private void turnTo(String other) {
            fetch(player, other, () -> plugin.menus().isOpen(player, menu));
        }

        private void change(Supplier<CompletableFuture<?>> request) {
            if (!busy && plugin.isReachable(player)) {
                busy = true;
                plugin.onAnswer(
                        request.get(),
                        unused -> {
                            busy = false;
                            turnTo(group);
                        });
            }
        }

        private CompletableFuture<?> select(SkillGroupStanding chosen) {
            SelectSkillGroup command =
                    SelectSkillGroup.newBuilder()
                            .setGroup(chosen.getGroup())
                            .addAllPermissions(granted(player))
                            .build();
            return plugin.cluster()
                    .skills()
                    .select(player.id(), command)
                    .thenAccept(reply -> tell(reply, "group.selected", chosen));
        }

        private CompletableFuture<?> deselect(SkillGroupStanding chosen) {
            Runnable resume = skills.loadouts.pause(player, chosen.getGroup());
            skills.refresh(player);
            return plugin.cluster()
                    .skills()
                    .deselect(
                            player.id(),
                            DeselectSkillGroup.newBuilder().setGroup(chosen.getGroup()).build())
                    .thenAccept(
                            reply -> {
                                resume.run();
                                tell(reply, "group.deselected", chosen);
                            });
        }

        private void tell(Reply<?> reply, String success, SkillGroupStanding chosen) {
            if (reply.applied()) {
                skills.messages.send(
                        player, success, "group", Text.coloured(chosen.getDisplayName()));
            } else {
                skills.messages.refuse(player, reply);
            }
        }
    }
}
