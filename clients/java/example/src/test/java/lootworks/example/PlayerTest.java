package lootworks.example;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import lootworks.client.Offer;
import lootworks.v1.Item;
import org.junit.jupiter.api.Test;

class PlayerTest {
    @Test
    void nothingIsTakenFromAnEarlierVisitsPlayer() {
        Item sword = Item.newBuilder().setMaterial("IRON_SWORD").setAmount(1).build();
        Player player = new Player("Alex");
        player.items.add(sword);
        player.xp = 45;
        List<Offer> offers = List.of(player.offer(sword), player.offerXp(45));
        player.left = true;
        offers.forEach(offer -> assertFalse(offer.taker().take("late")));
        player.left = false;
        offers.forEach(offer -> assertTrue(offer.taker().take("in time")));
    }
}
