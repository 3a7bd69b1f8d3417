// What a player does with hands and eyes, and what a client is told of bodies.

import type { Entity } from 'prismarine-entity';
import { Vec3 } from 'vec3';
import type { Player } from './player.ts';

export const GROUND = 40;

const HEALTH = 9;
const EYES = 1.62;
const PLOT_WIDTH = 128;

let plots = 0;

/** Returns the corner of a piece of open ground that no other scenario uses. */
export function newPlot(): Vec3 {
  return new Vec3(1024 + PLOT_WIDTH * plots++, GROUND, 1024);
}

/** Returns the middle of a block's floor. */
export function middle(block: Vec3): Vec3 {
  return block.offset(0.5, 0, 0.5);
}

export function goTo(player: Player, place: Vec3): Promise<void> {
  return player.teleport(place.x, place.y, place.z);
}

export function words(place: Vec3): string {
  return `${place.x} ${place.y} ${place.z}`;
}

export function setBlock(player: Player, block: Vec3, state: string): Promise<void> {
  return player.console(`setblock ${words(block)} ${state}`);
}

/** Empties the inventory, and puts this stack in the hand. */
export async function hold(player: Player, item: string, amount = 1): Promise<void> {
  await player.console('clear @s');
  await player.console(`give @s ${item} ${amount}`);
  // A delivery may have taken the first slot meanwhile.
  const { slot } = await player.item(new RegExp(`^${item.replace(/\[.*/, '')}\\b`, 'i'));
  player.bot._client.write('held_item_slot', { slotId: slot - player.bot.inventory.hotbarStart });
}

/** Summons a mob that stands still and faces south, and returns it as the player sees it. */
export async function summon(player: Player, type: string, place: Vec3): Promise<Entity> {
  const known = new Set(Object.values(player.bot.entities));
  await player.console(`summon ${type} ${words(place)}`);
  const isNew = (entity: Entity) => entity.name === type && !known.has(entity);
  return player.until(`a ${type}`, () => player.bot.nearestEntity(isNew));
}

export async function attack(player: Player, target: Entity): Promise<void> {
  player.bot._client.write('attack', { entityId: target.id });
  await player.sync();
}

export function healthOf(entity: Entity): number {
  return entity.metadata[HEALTH] as unknown as number;
}

function rotation(player: Player, target: Vec3): { yaw: number; pitch: number } {
  const { x, y, z } = target.minus(player.bot.entity.position.offset(0, EYES, 0));
  const degrees = 180 / Math.PI;
  return { yaw: Math.atan2(-x, z) * degrees, pitch: Math.atan2(-y, Math.hypot(x, z)) * degrees };
}

export async function lookAt(player: Player, target: Vec3): Promise<void> {
  const flags = { onGround: true, hasHorizontalCollision: false };
  player.bot._client.write('look', { ...rotation(player, target), flags });
  await player.sync();
}

/** Right-clicks with the item in the hand, while looking at a point. */
export async function useItem(player: Player, target: Vec3): Promise<void> {
  const { yaw, pitch } = rotation(player, target);
  const packet = { hand: 'main_hand', sequence: 0, rotation: { x: yaw, y: pitch } };
  player.bot._client.write('use_item', packet);
  await player.sync();
}

export async function sneak(player: Player): Promise<void> {
  player.bot._client.write('player_input', { inputs: { shift: true } });
  await player.sync();
}

/** Returns a potion effect by a name such as "Haste", with its duration in ticks as it was given. */
export function effectOf(player: Player, name: string, entity = player.bot.entity) {
  const id = player.bot.registry.effectsByName[name]?.id;
  if (id === undefined) throw new Error(`There is no effect ${name}.`);
  return (entity.effects as Record<number, { amplifier: number; duration: number }>)[id];
}

/** Returns the shares by which skills have raised the player's attributes. */
export function bonusesOf(player: Player): number[] {
  type Attributes = Record<string, { modifiers: { uuid: string; amount: number }[] }>;
  const { attributes = {} } = player.bot.entity as Entity & { attributes?: Attributes };
  return Object.values(attributes)
    .flatMap(({ modifiers }) => modifiers)
    .filter(({ uuid }) => uuid === 'lootworks:skill')
    .map(({ amount }) => amount);
}
