// Crates: their commands, menus, previews and shows.

import assert from 'node:assert/strict';
import type { EventEmitter } from 'node:events';
import { goTo, hold, middle, newPlot, sneak, useItem } from '../lib/body.ts';
import type { Player } from '../lib/player.ts';
import { cards, entitiesOf, useCrate, visit } from '../lib/plaza.ts';
import type { Scenario } from '../lib/scenario.ts';
import { until } from '../lib/wait.ts';

async function giveKeys(player: Player, crate: string, amount: number): Promise<void> {
  await player.console(`tw crate give ${crate} ${amount} @s`);
  await player.hears(new RegExp(`^You received keys for ${crate}: ${amount}$`));
}

async function keysOf(player: Player, crate: string): Promise<number> {
  player.command('tw crate keys');
  return Number((await player.hears(new RegExp(`^${crate}: \\d+$`))).split(' ')[1]);
}

/** Collects the item of every floating display that the client is sent from now on. */
function watchDisplays(player: Player): Set<string> {
  const shown = new Set<string>();
  const client: EventEmitter = player.bot._client;
  client.on('entity_metadata', ({ metadata }) => {
    for (const { value } of metadata) {
      const item = player.bot.registry.items[value?.itemId];
      if (item) shown.add(item.name);
    }
  });
  return shown;
}

export const scenarios: Scenario[] = [
  {
    name: 'a click on the crate spends a key, plays the show and pays',
    async run(network) {
      const player = await network.join();
      await useCrate(player, 'daily');
      await player.hears(/^You need a daily key\.$/);
      await giveKeys(player, 'daily', 2);

      const shown = watchDisplays(player);
      await Promise.all([useCrate(player, 'daily'), useCrate(player, 'daily')]);
      await player.hears(/^You are already opening a crate/);
      await player.until('the show', () => shown.size > 0);

      if ((await player.hears(/^You won/)).includes('vote keys')) {
        assert.equal(await keysOf(player, 'vote'), 3);
      } else {
        await player.item(/^(COOKED_BEEF|ARROW|ENDER_PEARL)$/);
      }
      assert.equal(await keysOf(player, 'daily'), 1);
      await useCrate(player, 'daily');
      await player.hears(/^You can open this crate again in \d+ s/);
    },
  },
  {
    name: 'both menus show keys and true odds, and no click takes an icon',
    async run(network) {
      const player = await network.join();
      await giveKeys(player, 'vote', 2);
      await visit(player, 'Crates');
      await player.click(/^You have 2 keys/);
      await player.menu(/Vote crate/);
      // Bread weighs 70 of 290.
      const bread = await player.icon(/^BREAD$/);
      assert.match(bread.lore.join(), /24\.1\d*%/);

      const [pickUp, shift, hotbar, drop, collect] = [0, 1, 2, 4, 6];
      for (const mode of [pickUp, shift, hotbar, drop, collect])
        await player.click(bread.slot, 'left', mode);
      assert.deepEqual(player.icons(/^BREAD$/), [bread]);
      await player.click(/^Back/);
      await player.menu(/^Crates$/);
      await player.click(/^Close/);
      assert.equal(player.title(), '');
      await player.join(network.server('b'));
      assert.deepEqual(player.items(), []);
    },
  },
  {
    name: 'sneaking opens every key at once, and ten openings are a milestone',
    async run(network) {
      const player = await network.join('b');
      await giveKeys(player, 'vote', 10);
      await sneak(player);
      await useCrate(player, 'vote');
      await player.hears(/^Milestone reached: 10 openings/);
      assert.equal(await keysOf(player, 'vote'), 0);
    },
  },
  {
    name: 'cards show nothing of the prize until one is turned',
    async run(network) {
      const player = await network.join();
      await giveKeys(player, 'relic', 1);
      await player.teleport(-200.5, 40, 200.5);
      const shown = watchDisplays(player);
      player.command('tw crate open relic');
      const dealt = await cards(player);
      assert.equal(dealt.length, 6);
      assert.equal(shown.size, 1);
      assert.deepEqual(player.items(), []);

      await player.useEntity(dealt[4] ?? assert.fail());
      await player.hears(/^You won/);
      await player.until('the prize to be shown', () => shown.size === 2);
      await player.until('the show to go', () => entitiesOf(player, 'item_display').length === 0);
    },
  },
  {
    name: 'a player who quits before the reveal has seen no prize, and keeps the key',
    async run(network) {
      const player = await network.join();
      await giveKeys(player, 'relic', 1);
      await useCrate(player, 'relic');
      await cards(player);
      await player.join(network.server('b'));
      await until('the key to come back', async () => {
        await player.bot.waitForTicks(5);
        return (await keysOf(player, 'relic')) === 1;
      });
      assert.deepEqual(player.items(), []);
    },
  },
  {
    name: 'a preview floats before one player only, and goes when the player does',
    async run(network) {
      const [player, other] = await Promise.all([network.join(), network.join()]);
      await Promise.all([player, other].map((one) => one.teleport(-300.5, 40, 200.5)));
      const shown = watchDisplays(player);
      player.command('tw crate preview vote');
      await player.until('the rewards', () => shown.has('bread') && shown.has('diamond'));
      await other.sync();
      assert.ok(entitiesOf(player, 'text_display').length >= 3);
      assert.deepEqual(entitiesOf(other, 'item_display'), []);

      await player.teleport(-320.5, 40, 200.5);
      await player.until(
        'the preview to go',
        () => entitiesOf(player, 'item_display').length === 0,
      );
    },
  },
  {
    name: 'an admin binds the menu to a block and to an item',
    async run(network) {
      const player = await network.join('b', { physics: false });
      const plot = newPlot();
      await goTo(player, middle(plot));
      await player.console('permit @s staff');
      player.command('lootworks bind crate menu');
      await player.useBlock(plot.x, plot.y - 1, plot.z);
      await player.hears(/now runs: crate menu$/);
      await player.useBlock(plot.x, plot.y - 1, plot.z);
      await player.menu(/^Crates$/);
      await player.closeMenu();
      player.command('lootworks unbind');
      await player.useBlock(plot.x, plot.y - 1, plot.z);

      await hold(player, 'stick');
      player.command('lootworks binditem crate menu relic');
      await useItem(player, plot);
      await player.menu(/^Relic crate$/);
    },
  },
  {
    name: 'give and remove need their permissions, and take selectors and completion',
    async run(network) {
      const player = await network.join();
      player.command('tw crate give vote');
      await player.hears(/^You may not use this command/);

      await player.console('permit @s staff');
      player.command('tw crate give vote');
      await player.hears(/That makes 1\.$/);
      const bystander = await network.join();
      player.command('tw crate give vote 4 @a[tag=winner]');
      await player.hears(/^No player matches/);
      player.command(`tw crate give vote 4 @a[name=${player.name}]`);
      await player.hears(/That makes 5\.$/);
      assert.equal(await keysOf(bystander, 'vote'), 0);
      player.command('tw crate remove vote 2');
      await player.hears(/That leaves 3\.$/);
      assert.deepEqual(await player.complete('/tw crate give v'), ['/tw crate give vote']);
      assert.deepEqual(
        await player.complete('/tw crate open '),
        ['daily', 'launch', 'relic', 'vote'].map((id) => `/tw crate open ${id}`),
      );
    },
  },
];
