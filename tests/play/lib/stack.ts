// An item as a bot sees it: only what the server sent over the protocol.

import type { EventEmitter } from 'node:events';
import type { Bot } from 'mineflayer';
import chat from 'prismarine-chat';
import type { Item } from 'prismarine-item';
import nbt from 'prismarine-nbt';

export interface Stack {
  /** Its slot in the window that it was read from. */
  slot: number;
  /** Bukkit's name, such as "DIAMOND_SWORD". */
  material: string;
  amount: number;
  /** The custom name without its colours, or "". */
  name: string;
  lore: string[];
  /** The name and the lore, with the game's § codes for colours. */
  coloured: string[];
  damage: number;
  /** The levels on the item, or stored in a book, by names such as "sharpness". */
  enchantments: Record<string, number>;
  /** The plugins' tags, such as "elitemobs:soulbind". */
  tags: Record<string, unknown>;
}

type Loader = (registry: Bot['registry']) => typeof chat.ChatMessage;

type Levels = { enchantments: { id: number; level: number }[] };

const enchantmentNames = new WeakMap<Bot, string[]>();

/** A server numbers its enchantments as it likes, and says how before the player enters. */
export function learnEnchantments(bot: Bot): void {
  (bot._client as EventEmitter).on('registry_data', ({ id, entries }) => {
    if (id === 'minecraft:enchantment') {
      enchantmentNames.set(
        bot,
        entries.map(({ key }: { key: string }) => key.replace('minecraft:', '')),
      );
    }
  });
}

/** Reads a text component as it comes over the protocol. */
export function readText(bot: Bot, text: unknown): chat.ChatMessage {
  return (chat as unknown as Loader)(bot.registry).fromNotch(text as string);
}

export function readStack(bot: Bot, item: Item): Stack {
  const { components } = item as unknown as { components: { type: string; data: unknown }[] };
  const component = <T>(type: string) =>
    components.find((one) => one.type === type)?.data as T | undefined;
  const custom = component<nbt.NBT>('custom_data');
  const title = component('custom_name');
  const name = title ? readText(bot, title) : undefined;
  const lore = (component<unknown[]>('lore') ?? []).map((line) => readText(bot, line));
  const enchanted = component<Levels>('stored_enchantments') ?? component<Levels>('enchantments');
  const levels = enchanted?.enchantments.map(({ id, level }) => [
    enchantmentNames.get(bot)?.[id],
    level,
  ]);
  return {
    slot: item.slot,
    material: item.name.toUpperCase(),
    amount: item.count,
    name: name?.toString() ?? '',
    lore: lore.map((line) => line.toString()),
    coloured: [name?.toMotd() ?? item.displayName, ...lore.map((line) => line.toMotd())],
    damage: component<number>('damage') ?? 0,
    enchantments: Object.fromEntries(levels ?? []),
    tags: (custom && nbt.simplify(custom).PublicBukkitValues) ?? {},
  };
}

/** Returns the file that a custom item was made from. EliteMobs' tag has it as both key and value. */
export function fileOf({ tags }: Stack): unknown {
  return (
    tags['lootworks:id'] ??
    Object.values(tags).find((value) => tags[`elitemobs:${value}`] === value)
  );
}

/** Matches the material, the name and the lore, each as a line of its own. */
export function matches(stack: Stack, pattern: RegExp): boolean {
  return [stack.material, stack.name, ...stack.lore].some((line) => pattern.test(line));
}
