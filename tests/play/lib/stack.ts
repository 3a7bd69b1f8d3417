// An item as a bot sees it: only what the server sent over the protocol.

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
  /** Those on the item, or stored in a book, by the id of the server's registry. */
  enchantments: { id: number; level: number }[];
  /** The plugins' tags, such as "elitemobs:soulbind". */
  tags: Record<string, unknown>;
}

type Loader = (registry: Bot['registry']) => typeof chat.ChatMessage;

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
  const enchanted = component<Stack>('stored_enchantments') ?? component<Stack>('enchantments');
  return {
    slot: item.slot,
    material: item.name.toUpperCase(),
    amount: item.count,
    name: name?.toString() ?? '',
    lore: lore.map((line) => line.toString()),
    coloured: [name?.toMotd() ?? item.displayName, ...lore.map((line) => line.toMotd())],
    damage: component<number>('damage') ?? 0,
    enchantments: enchanted?.enchantments ?? [],
    tags: (custom && nbt.simplify(custom).PublicBukkitValues) ?? {},
  };
}

/** Matches the material, the name and the lore, each as a line of its own. */
export function matches(stack: Stack, pattern: RegExp): boolean {
  return [stack.material, stack.name, ...stack.lore].some((line) => pattern.test(line));
}
