package lootworks.paper.skills;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import lootworks.paper.LootworksPaper;
import lootworks.paper.world.PaperCreature;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.skills.Fighting;
import lootworks.plugin.skills.SkillSystem;
import lootworks.plugin.world.Creature;
import org.bukkit.entity.Animals;
import org.bukkit.entity.Breedable;
import org.bukkit.entity.LivingEntity;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.entity.EntityBreedEvent;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.event.entity.EntityDeathEvent;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.inventory.ItemStack;

/** Tells the skills of hits, kills and births. */
record FightListener(LootworksPaper plugin, SkillSystem skills) implements Listener {
    private static final Set<DamageCause> MELEE =
            EnumSet.of(DamageCause.ENTITY_ATTACK, DamageCause.ENTITY_SWEEP_ATTACK);
    private static final Set<DamageCause> EXPLOSIONS =
            EnumSet.of(DamageCause.BLOCK_EXPLOSION, DamageCause.ENTITY_EXPLOSION);

    @EventHandler(priority = EventPriority.HIGH, ignoreCancelled = true)
    public void onAttack(EntityDamageByEntityEvent event) {
        // An archer may be in another region by the time that the arrow lands.
        plugin.visit(event.getDamageSource().getCausingEntity())
                .ifPresent(
                        attacker ->
                                attacker.scheduler()
                                        .later(1, () -> skills.fighting().attacked(attacker)));
        inMelee(
                event,
                (attacker, victim) ->
                        event.setDamage(
                                event.getDamage()
                                        * skills.fighting().meleeFactor(attacker, victim)));
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onLanded(EntityDamageByEntityEvent event) {
        if (event.getFinalDamage() > 0) {
            inMelee(event, skills.fighting()::meleeLanded);
        }
    }

    private void inMelee(EntityDamageByEntityEvent event, BiConsumer<GamePlayer, Creature> action) {
        if (MELEE.contains(event.getCause()) && event.getEntity() instanceof LivingEntity victim) {
            plugin.visit(event.getDamager())
                    .ifPresent(attacker -> action.accept(attacker, new PaperCreature(victim)));
        }
    }

    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onHurt(EntityDamageEvent event) {
        plugin.visit(event.getEntity())
                .ifPresent(
                        victim -> {
                            Set<Fighting.Harm> harms = EnumSet.noneOf(Fighting.Harm.class);
                            if (event instanceof EntityDamageByEntityEvent) {
                                harms.add(Fighting.Harm.ENTITY);
                            }
                            if (EXPLOSIONS.contains(event.getCause())) {
                                harms.add(Fighting.Harm.EXPLOSION);
                            }
                            double factor =
                                    skills.fighting()
                                            .hurtFactor(victim, harms, event.getFinalDamage());
                            if (factor != 1) {
                                event.setDamage(event.getDamage() * factor);
                            }
                        });
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onDeath(EntityDeathEvent event) {
        LivingEntity dead = event.getEntity();
        plugin.visit(dead.getKiller())
                .filter(killer -> !killer.id().equals(dead.getUniqueId()))
                .ifPresent(
                        killer -> {
                            killer.scheduler().later(1, () -> skills.fighting().killed(killer));
                            if (dead instanceof Animals animal) {
                                String type = animal.getType().name();
                                List<GameItem> drops = PaperSkills.items(event.getDrops().stream());
                                List<GameItem> carried = PaperSkills.items(carriedBy(animal));
                                killer.scheduler()
                                        .later(
                                                1,
                                                () ->
                                                        skills.farming()
                                                                .slaughtered(
                                                                        killer, type, drops,
                                                                        carried));
                            }
                        });
    }

    private static Stream<ItemStack> carriedBy(Animals animal) {
        Stream<ItemStack> worn =
                Stream.of(EquipmentSlot.values()).map(animal.getEquipment()::getItem);
        return animal instanceof InventoryHolder holder
                ? Stream.concat(worn, Stream.of(holder.getInventory().getContents()))
                : worn;
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onBreed(EntityBreedEvent event) {
        if (event.getEntity() instanceof Breedable young && young.getAge() < 0) {
            plugin.visit(event.getBreeder())
                    .ifPresent(
                            breeder ->
                                    young.setAge(
                                            Math.min(
                                                    -1,
                                                    young.getAge()
                                                            + skills.farming()
                                                                    .headStartTicks(breeder))));
        }
    }
}
