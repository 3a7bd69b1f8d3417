package lootworks.minestom.world;

import lootworks.minestom.Server;
import net.minestom.server.MinecraftServer;
import net.minestom.server.ServerFlag;
import net.minestom.server.command.builder.Command;
import net.minestom.server.command.builder.CommandExecutor;
import net.minestom.server.command.builder.arguments.Argument;
import net.minestom.server.command.builder.arguments.ArgumentType;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.potion.Potion;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.registry.RegistryKey;

/** The staff's commands for trying out fights: /summon, /damage, /effect and /biome. */
final class WorldCommands {
    private final Server server;

    WorldCommands(Server server) {
        this.server = server;
    }

    void register() {
        var place = ArgumentType.RelativeVec3("place");
        var type = ArgumentType.EntityType("type");
        add(
                "summon",
                (sender, line) ->
                        new EntityCreature(line.get(type))
                                .setInstance(server.town(), line.get(place).fromSender(sender)),
                type,
                place);

        var players = ArgumentType.Entity("player").onlyPlayers(true);
        var amount = ArgumentType.Float("amount").between(0f, 1_000_000f);
        var cause =
                ArgumentType.Word("cause").from("generic", "explosion").setDefaultValue("generic");
        add(
                "damage",
                (sender, line) ->
                        line.get(players)
                                .find(sender)
                                .forEach(
                                        player ->
                                                Combat.hurt(
                                                        (Player) player,
                                                        line.get(cause).equals("generic")
                                                                ? DamageType.GENERIC
                                                                : DamageType.EXPLOSION,
                                                        null,
                                                        line.get(amount))),
                players,
                amount,
                cause);

        var effect =
                ArgumentType.Word("effect")
                        .from(
                                PotionEffect.values().stream()
                                        .map(known -> known.key().value())
                                        .toArray(String[]::new));
        var seconds = ArgumentType.Integer("seconds").between(1, 1_000_000);
        add(
                "effect",
                (sender, line) ->
                        line.get(players)
                                .find(sender)
                                .forEach(
                                        player ->
                                                player.addEffect(
                                                        new Potion(
                                                                MinestomCreature.type(
                                                                        line.get(effect)),
                                                                0,
                                                                line.get(seconds)
                                                                        * ServerFlag
                                                                                .SERVER_TICKS_PER_SECOND))),
                players,
                effect,
                seconds);

        var biome = ArgumentType.Word("biome").from("plains", "deep_ocean");
        add(
                "biome",
                (sender, line) ->
                        Vanilla.setBiome(
                                server.town(),
                                line.get(place).fromSender(sender),
                                RegistryKey.unsafeOf(line.get(biome))),
                place,
                biome);
    }

    private void add(String name, CommandExecutor executor, Argument<?>... arguments) {
        Command command = new Command(name);
        command.setCondition((sender, _) -> server.permissions().isStaff(sender));
        command.addSyntax(executor, arguments);
        MinecraftServer.getCommandManager().register(command);
    }
}
