// Live events: boosters, daily rewards, limited prizes, gifts to everyone and the dice's commitments.

import assert from 'node:assert/strict';
import { goTo, middle, newPlot, setBlock } from '../lib/body.ts';
import type { Player } from '../lib/player.ts';
import type { Scenario } from '../lib/scenario.ts';
import { until } from '../lib/wait.ts';

async function coinsOf(player: Player): Promise<string | undefined> {
  player.command('coins');
  return (await player.hears(new RegExp(`^${player.name} has \\d+`))).split(' ')[2];
}

export const scenarios: Scenario[] = [
  {
    name: 'a booster is announced, follows its player to the other server, and doubles what ore pays',
    async run(network) {
      const player = await network.join('a', { physics: false });
      await player.console('boosters start fragments 2 60 @s');
      await player.hears(/^Booster: x2 fragments as a personal booster, for another/);
      await player.join(network.server('b'));
      await player.hears(/^Booster: x2 fragments as a personal booster, for another/);
      const plot = newPlot();
      const ore = plot.offset(2, 0, 0);
      await goTo(player, middle(plot));
      await setBlock(player, ore, 'iron_ore');
      await player.dig(ore.x, ore.y, ore.z);
      await player.hears(/^\+24 fragments/);
    },
  },
  {
    name: 'a daily reward is claimed once, whichever server is asked',
    async run(network) {
      const player = await network.join('a');
      player.command('daily');
      await player.hears(/^There is no such daily reward/);
      await player.console('permit @s play.daily');
      player.command('daily');
      await player.hears(/^Login gift, day 1/);
      await player.item(/^CAKE$/);
      await player.join(network.server('b'));
      player.command('daily');
      await player.hears(/^Login gift: your streak is 1\. In/);
      assert.equal(player.count(/^CAKE$/), 1);
    },
  },
  {
    name: 'two servers race for one prize, everyone hears of it, and the loser pays nothing',
    async run(network) {
      const players = await Promise.all([network.join('a'), network.join('b')]);
      for (const player of players) {
        await player.console('tw crate give launch 1 @s');
        await player.hears(/^You received keys for launch/);
        await network.cli('coins', 'give', '100', player.id);
        player.command('tw crate open launch');
        await player.hears(/permission|play\.launch/);
        await player.console('permit @s play.launch');
      }
      const [ana, bo] = players;
      ana.command('tw crate stock launch');
      await ana.hears(/: 1 of 1 left$/);
      for (const player of players) player.command('tw crate open launch');
      const winner = await until('a winner', () => players.find((one) => one.count(/HELMET/) > 0));
      const loser = winner === ana ? bo : ana;
      const heard = (pattern: RegExp) => loser.chat.some((line) => pattern.test(line));
      await loser.until('the news', () => heard(new RegExp(`${winner.name}.*Launch crate`)));
      await loser.until('the refusal', () => heard(/sold out/i));
      type Coins = { coins?: string };
      await until('the refund', async () => {
        const { coins } = await network.cli<Coins>('coins', 'show', loser.id);
        return Number(coins) === 100;
      });
      assert.equal(await coinsOf(winner), '0');
      assert.equal(loser.count(/HELMET/), 0);
      // The next run on this cluster needs a prize too.
      await network.cli('crate', 'restock', 'launch', 'crown', '1', '--reason', 'again');
    },
  },
  {
    name: 'a gift to everyone online reaches both servers, and a player sees the commitments',
    alone: true,
    async run(network) {
      const players = await Promise.all([network.join('a'), network.join('b')]);
      // A delivery shows that the mailbox knows where its player is.
      for (const player of players) {
        await player.console('lootworks item give elite_scrap_tiny 1 @s');
        await player.item(/Scrap/);
      }
      await players[0].console('tw crate giveall vote 2');
      for (const player of players) {
        await until('the keys', async () => {
          const stats = await network.cli<{ keys?: string }>('crate', 'stats', 'vote', player.id);
          return Number(stats.keys) === 2;
        });
      }
      players[0].command('fairness');
      await players[0].hears(/^crates, \d{4}-\d\d-\d\d: commitment [0-9a-f]{64}/);
    },
  },
];
