// What a bot does in the kill run. Each activity goes through the game's menus and commands, and
// ends at the message that tells a player how it came out.

import { Vec3 } from 'vec3';
import type { Dice } from '../lib/dice.ts';
import { spawnBoss, strikeDown } from '../lib/fight.ts';
import type { Network } from '../lib/network.ts';
import type { Player } from '../lib/player.ts';
import {
  BLADE,
  BOOK,
  CONFIRM,
  cards,
  PICK,
  SCRAP,
  SCROLL,
  TICKET,
  useCrate,
  visit,
} from '../lib/plaza.ts';
import type { Stack } from '../lib/stack.ts';

export interface Actor {
  player: Player;
  network: Network;
  dice: Dice;
  /** From 0. It keeps the bots' places apart. */
  number: number;
}

/** The bots dig only stone. What that drops is the game's own, so the audit log knows nothing of it. */
export const RUBBLE = 'COBBLESTONE';

/** Returns such a stack, after asking the cluster for more if there is none. */
async function need(
  { player, network }: Actor,
  file: string,
  name: RegExp,
  amount = 1,
): Promise<Stack> {
  if (player.count(name) === 0) await network.cli('item', 'give', file, `${amount}`, player.id);
  return player.item(name);
}

function gear(actor: Actor): Promise<Stack> {
  return actor.dice.oneIn(2) ? need(actor, 'ember_blade', BLADE) : need(actor, 'miners_pick', PICK);
}

async function openCrate({ player, network, dice }: Actor): Promise<void> {
  const crate = dice.pick(['vote', 'relic'] as const);
  const count = dice.oneIn(4) ? 3 : 1;
  await network.cli('crate', 'give', crate, `${count}`, player.id);
  if (count > 1) {
    player.command(`tw crate open ${crate} ${count}`);
  } else if (dice.oneIn(2)) {
    await useCrate(player, crate);
  } else {
    await visit(player, 'Crates');
    await player.click(new RegExp(`^${crate} crate$`, 'i'));
    await player.menu(new RegExp(crate, 'i'));
    await player.click(/^Open/);
  }
  if (crate === 'relic' && count === 1) await player.useEntity(dice.pick(await cards(player)));
  await player.hears(/^You won/);
}

async function enchant(actor: Actor): Promise<void> {
  const { player, dice } = actor;
  const inputs = [await gear(actor), await need(actor, 'book_sharpness', BOOK)];
  if (dice.oneIn(3)) inputs.push(await need(actor, 'elite_lucky_ticket', TICKET, 3));
  await visit(player, 'Enchanter', ...inputs);
  await player.click(CONFIRM);
  const ending = /^(Success|The enchantment failed|Critical failure|The challenge was called off)/;
  if (
    (await player.hears(new RegExp(`${ending.source}|^Defeat your opponent`))).startsWith('Defeat')
  ) {
    await player.closeMenu();
    await strikeDown(player, await player.entity(/Keeper/));
    await player.hears(ending);
  }
}

async function scrap(actor: Actor): Promise<void> {
  await visit(actor.player, 'Scrapper', await gear(actor));
  await actor.player.click(CONFIRM);
  await actor.player.hears(/^Scrapped/);
}

async function repair(actor: Actor): Promise<void> {
  await visit(
    actor.player,
    'Repairman',
    await gear(actor),
    await need(actor, 'elite_scrap_tiny', SCRAP, 4),
  );
  await actor.player.click(CONFIRM);
  await actor.player.hears(/^Repaired/);
}

async function unbind(actor: Actor): Promise<void> {
  await visit(
    actor.player,
    'Unbinder',
    await gear(actor),
    await need(actor, 'unbind_scroll', SCROLL, 4),
  );
  await actor.player.click(CONFIRM);
  await actor.player.hears(/^Unbound/);
}

async function fightBoss({ player, number }: Actor): Promise<void> {
  const place = new Vec3(-8 + (number % 5) * 4, 40, 52 + Math.floor(number / 5) * 2);
  await player.teleport(place.x + 1, place.y, place.z);
  await spawnBoss(player, 'spawn', 'cinder_imp 1', place);
  await strikeDown(player, await player.entity(/Cinder Imp/));
}

async function mine({ player, dice }: Actor): Promise<void> {
  await player.teleport(28.5, 40, dice.below(17) - 7.5);
  const isStone = ({ name }: { name: string }) => name === 'stone';
  const stone = () =>
    player.bot
      .findBlocks({ matching: isStone, maxDistance: 5, count: 99 })
      .filter(({ y }) => y >= 40);
  for (const { x, y, z } of stone().slice(0, 8)) await player.dig(x, y, z);
  player.command('fragments');
  await player.hears(/ has .* fragments/);
}

async function buySkill({ player, dice }: Actor): Promise<void> {
  player.command('skills');
  await player.menu(/Skills/);
  await player.click(/^Fisherman$/, 'right');
  await player.menu(/Fisherman/);
  const offers = player.icons(/^Left-click to upgrade/);
  if (offers.length === 0) return;
  await player.click(dice.pick(offers).slot);
  await player.hears(/ is now level /);
}

export const ACTIVITIES = [
  openCrate,
  enchant,
  scrap,
  fightBoss,
  repair,
  mine,
  buySkill,
  unbind,
  enchant,
];
