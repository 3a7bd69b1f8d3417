// Earning fragments, and the commands for them.

import assert from 'node:assert/strict';
import { goTo, hold, middle, newPlot, setBlock, summon } from '../lib/body.ts';
import { strikeDown } from '../lib/fight.ts';
import type { Player } from '../lib/player.ts';
import type { Scenario } from '../lib/scenario.ts';

async function balanceOf(player: Player): Promise<string | undefined> {
  player.command('fragments');
  return (await player.hears(/ has \S+ fragments/)).split(' ')[2];
}

export const scenarios: Scenario[] = [
  {
    name: 'natural ore pays, with a bonus, and placed, protected and Creative ore does not',
    async run(network) {
      const player = await network.join('a', { physics: false });
      await setBlock(player, player.bot.entity.position.floored().offset(3, 0, 3), 'diamond_ore');
      await player.dig(3, 40, 3);

      const plot = newPlot();
      const { x, y, z } = plot.offset(2, 0, 0);
      await goTo(player, middle(plot));
      await hold(player, 'diamond_ore');
      await player.useBlock(x, y - 1, z);
      assert.equal(player.bot.blockAt(plot.offset(2, 0, 0))?.name, 'diamond_ore');
      await player.dig(x, y, z);

      await player.console('gamemode @s creative');
      await setBlock(player, plot.offset(2, 0, 0), 'diamond_ore');
      await player.dig(x, y, z);
      await player.console('gamemode @s survival');

      // Blocks are paid in order, so the balance that comes with this one shows the others too.
      await player.console('permit @s yrankup.mvp');
      await setBlock(player, plot.offset(2, 0, 0), 'iron_ore');
      await player.dig(x, y, z);
      assert.equal(await player.hears(/fragments/), '+15 fragments +25% (15)');
    },
  },
  {
    name: 'a kill pays',
    async run(network) {
      const player = await network.join('b', { physics: false });
      const place = middle(newPlot());
      await goTo(player, place);
      await hold(player, 'netherite_axe');
      await strikeDown(player, await summon(player, 'zombie', place.offset(1, 0, 0)));
      await player.hears(/^\+8 fragments/);
    },
  },
  {
    name: 'a player pays one on the other server, within the balance, and tops the list',
    async run(network) {
      const [payer, payee] = await Promise.all([network.join('a'), network.join('b')]);
      const riches = `${Date.now()}`;
      await network.cli('fragments', 'give', riches, payer.id);
      payer.command(`fragments pay ${payee.name} 2,5`);
      await payer.hears(/^You paid 2\.5 fragments/);
      payee.command(`fragments pay ${payer.name} 3`);
      await payee.hears(/^There are not enough fragments/);
      assert.equal(await balanceOf(payee), '2.5');
      payee.command('fragments top');
      await payee.hears(new RegExp(`^1\\. ${payer.name} `));
    },
  },
  {
    name: 'a rank is granted only if its price is paid',
    async run(network) {
      const player = await network.join();
      const buy = (rank: string) => player.console(`fragments charge @s 60 say @s is ${rank}`);
      await network.cli('fragments', 'give', '100', player.id);
      await buy('a knight');
      await player.hears(new RegExp(`${player.name} is a knight`));
      await buy('a king');
      await player.hears(/^There are not enough fragments/);
      assert.equal(await balanceOf(player), '40');
      assert.ok(!player.chat.some((line) => line.includes('is a king')));
    },
  },
];
