package lootworks.plugin.skills;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.Call;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillTarget;

/** The commands /skills and /skill, and the other names that skills.yml gives them. */
final class SkillCommands {
    private final SkillSystem skills;
    private final LootworksPlugin plugin;
    private final Activations activations;
    private final Set<String> known = ConcurrentHashMap.newKeySet();

    SkillCommands(SkillSystem skills) {
        this.skills = skills;
        plugin = skills.plugin;
        activations = new Activations(skills);
        SkillMenus menus = new SkillMenus(skills);
        plugin.commands()
                .add(
                        "skills [group]",
                        "lootworks.skills.menu",
                        call -> menus.open(call.player(), call.has(0) ? call.word(0) : ""))
                .forEveryone()
                .completing("group", source -> menus.groups());
        plugin.commands()
                .add("skill <skill> [player]", "lootworks.skills.use", this::use)
                .forEveryone()
                .completing("skill", this::aliases);
        plugin.actions().add("skills", menus::open);
        plugin.commands().alias("s", "skill");
        known.addAll(List.of("skills", "skill", "s"));
    }

    void learnNames(SkillLoadout loadout) {
        loadout.getCommandsList().forEach(name -> learn(name, "skill"));
        loadout.getMenuCommandsList().forEach(name -> learn(name, "skills"));
    }

    private void learn(String name, String meaning) {
        if (known.add(name)) {
            plugin.platform().global().execute(() -> plugin.commands().alias(name, meaning));
        }
    }

    private List<String> aliases(CommandSource source) {
        return source instanceof GamePlayer player
                ? plugin.cluster().cache().loadout(player.id()).stream()
                        .flatMap(loadout -> loadout.getEffectsList().stream())
                        .flatMap(effect -> effect.getAliasesList().stream())
                        .toList()
                : List.of();
    }

    private void use(Call call) {
        GamePlayer user = call.player();
        Optional<Skill> found =
                plugin.cluster()
                        .cache()
                        .skill(user.id(), call.word(0))
                        .flatMap(effect -> skills.loadouts.find(user, effect.getSkill()));
        if (found.isEmpty()) {
            boolean loaded = plugin.cluster().cache().loadout(user.id()).isPresent();
            skills.messages.send(
                    user, loaded ? "use.unknown" : "cluster.unreachable", "skill", call.word(0));
        } else if (found.get().effect().getTarget() == SkillTarget.SKILL_TARGET_NAMED_PLAYER
                && call.has(1)) {
            plugin.players().stream()
                    .filter(player -> player.name().equalsIgnoreCase(call.word(1)))
                    .findFirst()
                    .ifPresentOrElse(
                            target -> activations.start(user, found.get(), target),
                            () -> skills.messages.send(user, "needs.TARGET_ONLINE"));
        } else {
            activations.start(user, found.get(), user);
        }
    }
}
