// The enchanter, and its challenges.

import assert from 'node:assert/strict';
import { auditOf } from '../lib/audit.ts';
import { attack, goTo, healthOf } from '../lib/body.ts';
import { strikeDown } from '../lib/fight.ts';
import type { Network } from '../lib/network.ts';
import type { Player } from '../lib/player.ts';
import { BLADE, BOOK, CONFIRM, PICK, receive, TICKET, visit } from '../lib/plaza.ts';
import type { Scenario } from '../lib/scenario.ts';
import { until } from '../lib/wait.ts';

/** With a weight of 103, the odds of a challenge are 29%. */
const HEAVY_SWORD =
  'iron_sword[enchantments={sharpness:60,smite:43},custom_data={PublicBukkitValues:{"elitemobs:elitemobsitem":1b,"elitemobs:elitelevel":1}}]';

/** Buys attempts until one is a challenge. Sixty without one happen once in a billion runs. */
async function challenger(network: Network): Promise<Player> {
  const player = await network.join('a', { physics: false });
  await player.console('coins give @s 100000000000');
  // However long a slow machine takes, the opponent cannot win.
  await player.console('gamemode @s creative');
  for (let attempt = 0; attempt < 60; attempt++) {
    await player.console('clear @s');
    await player.console(`give @s ${HEAVY_SWORD}`);
    await visit(
      player,
      'Enchanter',
      await player.item(/SWORD/),
      await receive(player, 'book_sharpness', BOOK),
    );
    await player.click(CONFIRM);
    const outcome = await player.hears(
      /^(Success|The enchantment failed|Critical failure|Defeat your)/,
    );
    if (outcome.startsWith('Defeat')) {
      await player.closeMenu();
      return player;
    }
    if (!outcome.startsWith('Critical')) await player.item(/SWORD/);
  }
  assert.fail('No attempt was a challenge.');
}

async function endingOf(player: Player): Promise<string> {
  const isEnd = ({ entry, command }: { entry: string; command?: string }) =>
    entry === 'event' && command === 'end_challenge';
  return until(
    'the challenge to end',
    async () => (await auditOf([player.id])).find(isEnd)?.outcome,
  );
}

export const scenarios: Scenario[] = [
  {
    name: 'the menu quotes the price and four odds, and a ticket changes them',
    async run(network) {
      const player = await network.join();
      const [blade, book] = [
        await receive(player, 'ember_blade', BLADE),
        await receive(player, 'book_sharpness', BOOK),
      ];
      const ticket = await receive(player, 'elite_lucky_ticket', TICKET);
      await visit(player, 'Enchanter', blade, book);
      // The blade's weight is 11.
      assert.deepEqual((await player.icon(/^You cannot afford/)).lore, [
        'Price: 20,736 Elite Coins',
        'You have: 0',
        'Success: 33%',
        'Challenge: 20%',
        'Failure: 46%',
        'Item destroyed: 1%',
      ]);
      await player.clickOwn(ticket);
      await player.icon(/^Success: 67%$/);
      await player.click(/^You cannot afford/);
      await player.hears(/^There are not enough coins/);
      assert.deepEqual(player.items(), [blade, book, ticket]);
    },
  },
  {
    name: 'a sure attempt takes the price, the book and the ticket, and upgrades the item',
    async run(network) {
      const player = await network.join('b');
      await player.console('coins give @s 3000');
      const inputs = [
        await receive(player, 'miners_pick', PICK),
        await receive(player, 'book_sharpness', BOOK),
        await receive(player, 'elite_lucky_ticket', TICKET),
      ];
      player.command('em');
      await player.click(/^Enchanter$/);
      await player.menu(/^Enchanter$/);
      for (const stack of inputs) await player.clickOwn(stack);
      await player.icon(/^Success: 100%$/);
      await player.click(CONFIRM);

      await player.hears(/^Success!/);
      const pick = await player.item(PICK);
      assert.deepEqual(pick.enchantments, { efficiency: 4, unbreaking: 2, sharpness: 1 });
      assert.equal(player.count(/./), 1);
      player.command('coins');
      await player.hears(/ has 599 Elite Coins/);
    },
  },
  {
    name: 'a challenge is private, and winning it upgrades the item and is announced everywhere',
    async run(network) {
      const [player, intruder, elsewhere] = await Promise.all([
        challenger(network),
        network.join('a', { physics: false }),
        network.join('b', { physics: false }),
      ]);
      await player.console('give @s netherite_axe');
      await goTo(intruder, player.bot.entity.position);
      const keeper = await intruder.entity(/Keeper/);
      await goTo(intruder, keeper.position);
      await attack(intruder, keeper);
      assert.equal(healthOf(keeper), 20);

      elsewhere.forgetChat();
      await strikeDown(player, await player.entity(/Keeper/));
      await player.hears(/^Success!/);
      assert.equal((await player.item(/SWORD/)).enchantments.sharpness, 61);
      await elsewhere.hears(new RegExp(player.name));
      await player.until('the way back', () => player.bot.entity.position.y === 40);
    },
  },
  {
    name: 'quitting a challenge loses it',
    async run(network) {
      const player = await challenger(network);
      await player.quit();
      assert.match(await endingOf(player), /^(failure|critical)$/);
    },
  },
  {
    name: 'leaving the arena loses the challenge',
    async run(network) {
      const player = await challenger(network);
      player.command('warp plaza');
      await player.hears(/^You left the arena/);
      assert.match(await endingOf(player), /^(failure|critical)$/);
    },
  },
  {
    name: 'a challenge that a crash cuts short returns the item and the book',
    alone: true,
    async run(network) {
      const player = await challenger(network);
      await player.server.stop('SIGKILL');
      await player.server.start();
      await player.join(player.server);
      assert.equal((await player.item(/SWORD/)).enchantments.sharpness, 60);
      await player.item(BOOK);
    },
  },
];
