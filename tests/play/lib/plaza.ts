// Using the plaza's NPCs and crates, as a player does.

import type { Entity } from 'prismarine-entity';
import type { Player } from './player.ts';
import type { Stack } from './stack.ts';

export type Npc = 'Enchanter' | 'Scrapper' | 'Repairman' | 'Unbinder' | 'Crates';
export type Crate = 'relic' | 'vote' | 'daily';

/** The button that stakes the chosen items. It is orange if that would waste them. */
export const CONFIRM = /^(LIME|ORANGE)_DYE$/;

export const BLADE = /^Ember Blade$/;
export const PICK = /^Pick of the Old Shaft$/;
export const BOOK = /^Book of Sharpness$/;
export const TICKET = /^Lucky Ticket$/;
export const SCRAP = /^Tiny Scrap$/;
export const SCROLL = /^Unbind Scroll$/;

const CRATE_X: Record<Crate, number> = { relic: -2, vote: 0, daily: 2 };

/** Has the console give an item from EliteMobs/customitems, which comes through the mailbox. */
export async function receive(
  player: Player,
  file: string,
  name: RegExp,
  amount = 1,
): Promise<Stack> {
  const before = player.count(name);
  await player.console(`lootworks item give ${file} ${amount} @s`);
  await player.until(`${file} to arrive`, () => player.count(name) >= before + amount);
  return player.item(name);
}

/** Right-clicks an NPC, and clicks these stacks in the inventory under its menu. */
export async function visit(player: Player, npc: Npc, ...inputs: Stack[]): Promise<void> {
  await player.closeMenu();
  await player.useEntity(await player.entity(new RegExp(`^${npc}$`)));
  await player.menu(new RegExp(`^${npc}$`));
  for (const stack of inputs) await player.clickOwn(stack);
}

export function useCrate(player: Player, crate: Crate): Promise<void> {
  return player.useBlock(CRATE_X[crate], 40, -3);
}

/** Returns the entities of one type that the client knows, such as "item_display". */
export function entitiesOf(player: Player, type: string): Entity[] {
  return Object.values(player.bot.entities).filter((entity) => entity.name === type);
}

/** Waits for the relic crate's six cards, and returns the boxes that take their clicks. */
export async function cards(player: Player): Promise<Entity[]> {
  await player.hears(/^Pick a card/);
  await player.sync();
  return entitiesOf(player, 'interaction');
}
