package lootworks.plugin.skills;

import java.util.concurrent.CompletableFuture;
import lootworks.client.Offer;
import lootworks.plugin.Text;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.PlayerExperience;
import lootworks.v1.QuoteSkill;
import lootworks.v1.SkillOffer;
import lootworks.v1.SkillStanding;
import lootworks.v1.UpgradeSkill;

/** Buys one level of a skill with XP. */
final class Purchase {
    private final SkillSystem skills;
    private final GamePlayer player;

    Purchase(SkillSystem skills, GamePlayer player) {
        this.skills = skills;
        this.player = player;
    }

    static PlayerExperience experienceOf(GamePlayer player) {
        return PlayerExperience.newBuilder()
                .setLevel(player.xpLevel())
                .setBar(player.xpBar())
                .build();
    }

    /**
     * Buys the level that a tile offered, at no other price.
     *
     * @param shownFor the player's XP when the tile was drawn
     */
    CompletableFuture<?> buy(SkillStanding shown, PlayerExperience shownFor) {
        PlayerExperience now = experienceOf(player);
        if (now.equals(shownFor)) {
            return stake(shown, now);
        }
        QuoteSkill query =
                QuoteSkill.newBuilder().setSkill(shown.getSkill()).setExperience(now).build();
        return skills.plugin
                .cluster()
                .skills()
                .quote(player.id(), query)
                .thenCompose(
                        reply -> {
                            if (!reply.applied()) {
                                skills.messages.refuse(player, reply);
                            } else if (reply.body().getLevel() != shown.getLevel()
                                    || reply.body().getPricePoints() != shown.getPricePoints()) {
                                skills.messages.send(player, "refusal.STALE_LEVEL");
                            } else {
                                return stake(reply.body(), now);
                            }
                            return CompletableFuture.completedFuture(null);
                        });
    }

    private CompletableFuture<Void> stake(SkillStanding quote, PlayerExperience quotedFor) {
        if (quote.getOffer() != SkillOffer.SKILL_OFFER_AFFORDABLE) {
            boolean tooDear = quote.getOffer() == SkillOffer.SKILL_OFFER_TOO_EXPENSIVE;
            skills.messages.send(
                    player,
                    tooDear ? "upgrade.missing" : "refusal.STALE_LEVEL",
                    "points",
                    quote.getMissingPoints());
            return CompletableFuture.completedFuture(null);
        }
        Offer offer =
                Offer.ofXp(
                        quote.getPricePoints(),
                        requestId -> {
                            // What is left was worked out from this XP. From any other, it would
                            // make or lose points.
                            boolean unchanged =
                                    skills.plugin.isHere(player)
                                            && !player.isDead()
                                            && experienceOf(player).equals(quotedFor);
                            if (unchanged) {
                                player.setXp(
                                        quote.getExperienceAfter().getLevel(),
                                        quote.getExperienceAfter().getBar());
                            }
                            return unchanged;
                        });
        UpgradeSkill command =
                UpgradeSkill.newBuilder()
                        .setSkill(quote.getSkill())
                        .setLevel(quote.getLevel() + 1)
                        .build();
        return skills.plugin
                .cluster()
                .skills()
                .upgrade(player.id(), command, offer)
                .thenAccept(
                        reply -> {
                            if (!reply.applied()) {
                                skills.messages.refuse(player, reply);
                            } else if (skills.plugin.isHere(player)) {
                                skills.messages.send(
                                        player,
                                        "upgrade.bought",
                                        "skill",
                                        Text.coloured(reply.body().getDisplayName()),
                                        "level",
                                        reply.body().getLevel(),
                                        "points",
                                        quote.getPricePoints());
                                player.playSound("entity.player.levelup", 1);
                            }
                        });
    }
}
