// The server itself: its saves, and who holds a player.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Disconnected, Player } from '../lib/player.ts';
import type { Scenario } from '../lib/scenario.ts';
import { setting } from '../lib/server.ts';

export const scenarios: Scenario[] = [
  {
    name: 'items, XP and the stack on the cursor follow a player to the other server',
    async run(network) {
      const player = await network.join('a');
      await player.console('give @s diamond_sword[damage=7,enchantments={sharpness:3}]');
      await player.console('give @s emerald 5');
      await player.console('xp @s 1000');
      const sword = await player.item(/DIAMOND_SWORD/);
      await player.click((await player.item(/EMERALD/)).slot);
      player.bot._client.write('close_window', { windowId: 0 });
      await player.click((await player.item(/EMERALD/)).slot);
      assert.equal(player.count(/EMERALD/), 0);

      await player.join(network.server('b'));

      assert.deepEqual(player.items(/DIAMOND_SWORD/), [sword]);
      assert.deepEqual([sword.damage, sword.enchantments.sharpness], [7, 3]);
      assert.equal(player.count(/EMERALD/), 5);
      assert.equal(player.bot.experience.level, 26);
    },
  },
  {
    name: '/server sends the client to the other server',
    async run(network) {
      const player = await network.join('a');
      const transfer = once(player.bot._client, 'transfer');
      player.command('server b');
      assert.deepEqual((await transfer)[0], { host: '127.0.0.1', port: network.server('b').port });
    },
  },
  {
    name: 'a player cannot be on two servers, or twice on one',
    async run(network) {
      const player = await network.join('a');
      const joinAgain = async (id: 'a' | 'b') => {
        const double = new Player(player.name, {});
        await assert.rejects(double.join(network.server(id)), Disconnected);
        assert.match(double.chat.join(), /already playing/);
      };
      await Promise.all([joinAgain('a'), joinAgain('b')]);
      await player.sync();
    },
  },
  {
    name: 'what does not fit lies beside its owner, who alone can take it, on any server',
    async run(network) {
      const [owner, other] = await Promise.all([network.join('a'), network.join('a')]);
      await owner.console('give @s dirt 2304');
      await owner.console('give @s nether_star 3');
      const isStar = (player: Player) => () =>
        player.bot.nearestEntity((entity) => entity.getDroppedItem()?.name === 'nether_star');
      await other.until('the overflow to lie there', isStar(other));
      await other.bot.waitForTicks(20);
      assert.equal(other.count(/NETHER_STAR/), 0);

      await owner.join(network.server('b'));
      await other.until('the overflow to leave with its owner', () => !isStar(other)());
      await owner.console('clear @s');
      assert.equal((await owner.item(/NETHER_STAR/)).amount, 3);
    },
  },
  {
    name: 'a save that is damaged keeps its player out, and is not written over',
    async run(network) {
      const player = network.newPlayer();
      const file = join(setting('LOOTWORKS_LOCAL_DIR'), 'play', 'players', `${player.id}.dat`);
      writeFileSync(file, 'damaged');
      await assert.rejects(player.join(network.server('a')), /Your save could not be read/);
      assert.equal(readFileSync(file, 'utf8'), 'damaged');
    },
  },
  {
    name: 'the plaza is protected, and so are the staff commands',
    async run(network) {
      const player = await network.join('a');
      player.command('give @s diamond');
      await player.hears(/for the staff/);
      await player.dig(1, 39, 0);
      assert.equal(
        player.bot.blockAt(player.bot.entity.position.offset(1, -1, 0))?.name,
        'polished_andesite',
      );
      assert.deepEqual(player.items(), []);
    },
  },
];
