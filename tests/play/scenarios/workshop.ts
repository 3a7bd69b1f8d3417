// The scrapper, the repairman and the unbinder, and soulbind in the world.

import assert from 'node:assert/strict';
import { attack, effectOf, goTo, healthOf, middle, newPlot, summon } from '../lib/body.ts';
import type { Player } from '../lib/player.ts';
import { BLADE, CONFIRM, PICK, receive, SCRAP, SCROLL, visit } from '../lib/plaza.ts';
import type { Scenario } from '../lib/scenario.ts';
import { fileOf } from '../lib/stack.ts';
import { until } from '../lib/wait.ts';

const OWNER = 'elitemobs:soulbind';
const BOOTS_SLOT = 8;

/** Has the console make an item as EliteMobs would, which the cluster has never seen. */
function giveElite(player: Player, material: string, components: string, tags = ''): Promise<void> {
  const values = `"elitemobs:elitemobsitem":1b,"elitemobs:elitelevel":10${tags}`;
  return player.console(
    `give @s ${material}[${components}custom_data={PublicBukkitValues:{${values}}}]`,
  );
}

function throwHeld(player: Player): void {
  const dropStack = 3;
  player.bot._client.write('block_dig', {
    status: dropStack,
    location: { x: 0, y: 0, z: 0 },
    face: 0,
    sequence: 0,
  });
}

/** Keeps stepping onto the nearest item on the ground. */
function followItem(player: Player, isDone: () => boolean): Promise<boolean> {
  return until('an item to be reached', async () => {
    const lying = player.bot.nearestEntity(
      ({ name, position }) =>
        name === 'item' && position.distanceTo(player.bot.entity.position) < 20,
    );
    if (lying) await goTo(player, lying.position);
    return isDone();
  });
}

export const scenarios: Scenario[] = [
  {
    name: 'the scrapper says its chance, uses the items up, and pays what it reports',
    async run(network) {
      const player = await network.join();
      await player.console('give @s stick');
      const inputs = [
        await receive(player, 'ember_blade', BLADE),
        await receive(player, 'miners_pick', PICK),
      ];
      await visit(player, 'Scrapper', await player.item(/^STICK$/), ...inputs);
      await player.hears(/^That is not an Elite item/);
      await player.icon(/^Chance of scrap for each item: 75%$/);
      await player.click(CONFIRM);

      const [successes = 0, failures = 0] =
        (await player.hears(/^Scrapped/)).match(/\d+/g)?.map(Number) ?? [];
      assert.equal(successes + failures, 2);
      await player.until('the scrap', () => player.count(SCRAP) === successes);
      assert.equal(player.count(/./), successes + 1);
    },
  },
  {
    name: 'the repairman previews a repair, and the item keeps all else that it had',
    async run(network) {
      const player = await network.join('b');
      await giveElite(
        player,
        'iron_sword',
        'damage=150,custom_name="Old Faithful",',
        ',"other:note":"kept"',
      );
      const scrap = await receive(player, 'elite_scrap_tiny', SCRAP, 3);
      await visit(player, 'Repairman', await player.item(/^IRON_SWORD$/), scrap);
      await player.icon(/^One scrap restores 100 durability/);
      assert.deepEqual(
        player.icons(/^IRON_SWORD$/).map(({ damage }) => damage),
        [150, 50],
      );
      await player.click(CONFIRM);

      await player.hears(/^Repaired Old Faithful by 100/);
      const sword = await player.item(/^IRON_SWORD$/);
      assert.deepEqual(
        [sword.damage, sword.name, sword.tags['other:note']],
        [50, 'Old Faithful', 'kept'],
      );
      assert.ok(sword.tags['lootworks:serial']);
      assert.equal(player.count(SCRAP), 2);
    },
  },
  {
    name: 'closing a menu or quitting with items in it takes nothing',
    async run(network) {
      const player = await network.join();
      const blade = await receive(player, 'ember_blade', BLADE);
      await visit(player, 'Scrapper', blade);
      await player.closeMenu();
      assert.deepEqual(player.items(), [blade]);
      await visit(player, 'Repairman', blade);
      await player.join(network.server('b'));
      assert.deepEqual(player.items(), [blade]);
    },
  },
  {
    name: 'a burst of clicks on the button stakes once',
    async run(network) {
      const player = await network.join();
      await visit(
        player,
        'Repairman',
        await receive(player, 'ember_blade', BLADE),
        await receive(player, 'elite_scrap_tiny', SCRAP, 5),
      );
      const { slot } = await player.icon(CONFIRM);
      for (let click = 0; click < 40; click++) player.sendClick(slot);
      await player.hears(/^Repaired/);
      await player.item(BLADE);
      assert.deepEqual([player.count(BLADE), player.count(SCRAP)], [1, 4]);
    },
  },
  {
    name: 'nobody else picks up a bound item until the unbinder has freed it',
    async run(network) {
      const [owner, other] = await Promise.all([
        network.join(),
        network.join('a', { physics: false }),
      ]);
      const blade = await receive(owner, 'ember_blade', BLADE);
      assert.equal(blade.tags[OWNER], owner.id);
      assert.match(blade.lore.join(), /Soulbound/);
      const place = middle(newPlot());
      const throwAndLeave = async () => {
        await goTo(owner, place);
        throwHeld(owner);
        await owner.sync();
        await goTo(owner, place.offset(0, 0, 10));
      };
      await goTo(other, place.offset(0, 0, 10));

      await throwAndLeave();
      await followItem(other, () => other.chat.includes('That item is bound to another player.'));
      await followItem(owner, () => owner.count(BLADE) === 1);
      assert.deepEqual(other.items(), []);

      owner.command('warp plaza');
      await visit(
        owner,
        'Unbinder',
        await owner.item(BLADE),
        await receive(owner, 'unbind_scroll', SCROLL),
      );
      await owner.click(CONFIRM);
      await owner.hears(/^Unbound/);
      assert.doesNotMatch((await owner.item(BLADE)).lore.join(), /Soulbound/);
      await owner.closeMenu();
      await throwAndLeave();
      await followItem(other, () => other.count(BLADE) === 1);
      assert.equal((await other.item(BLADE)).tags[OWNER], undefined);
    },
  },
  {
    name: "another player's bound item is neither worn, wielded nor scrapped without the bypass",
    async run(network) {
      const player = await network.join('b');
      const stranger = `,"${OWNER}":"00000000-0000-4000-8000-000000000001"`;
      await giveElite(player, 'iron_boots', '', stranger);
      const boots = await player.item(/^IRON_BOOTS$/);
      await visit(player, 'Scrapper', boots);
      await player.click(CONFIRM);
      await player.hears(/bound|owner|belongs/i);
      await player.item(/^IRON_BOOTS$/);
      await player.closeMenu();

      const place = middle(newPlot());
      await goTo(player, place);
      const pig = await summon(player, 'pig', place.offset(1, 0, 0));
      const health = await player.until('its health', () => healthOf(pig));
      await attack(player, pig);
      await player.click(boots.slot, 'left', 1);
      assert.deepEqual([healthOf(pig), player.items()[0]?.slot], [health, boots.slot]);

      await player.console('permit @s elitemobs.soulbind.bypass');
      await player.click(boots.slot, 'left', 1);
      assert.equal(player.items()[0]?.slot, BOOTS_SLOT);
    },
  },
  {
    name: "an item's potion effects act while it is held, and a random drop can be drawn",
    async run(network) {
      const player = await network.join();
      await giveElite(
        player,
        'stick',
        '',
        ',"elitemobs:continuouspotioneffect":"speed,1,self,continuous"',
      );
      assert.equal((await player.until('speed', () => effectOf(player, 'Speed'))).amplifier, 1);
      await player.console('lootworks item draw @s 20');
      await player.until('the drop', () => player.items().some(fileOf));
    },
  },
];
