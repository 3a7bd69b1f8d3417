// Compares what a player has with what the audit log says that the player should have.

import type { Row } from '../lib/audit.ts';
import { fileOf, type Stack } from '../lib/stack.ts';

/** Amounts, by the kind of good. Each revision of an item with a serial is a kind of its own. */
export type Goods = Map<string, number>;

export const XP = 'xp_points';

export interface Difference {
  good: string;
  expected: number;
  seen: number;
}

export function add(goods: Goods, kind: string, amount: number): void {
  const sum = (goods.get(kind) ?? 0) + amount;
  if (sum === 0) goods.delete(kind);
  else goods.set(kind, sum);
}

function kindOf(material: string, file: unknown, serial: unknown, revision: unknown): string {
  return [material, file, serial && `${serial} revision ${revision ?? 0}`]
    .filter(Boolean)
    .join(' ');
}

export function kindOfStack(stack: Stack): string {
  const { material, tags } = stack;
  return kindOf(material, fileOf(stack), tags['lootworks:serial'], tags['lootworks:revision']);
}

/**
 * What the cluster still holds or has impounded counts as the player's. So a stake that never comes
 * back is a loss, as is a delivery that never arrives.
 */
const SIGNS: Record<string, number> = {
  deposited: 1,
  staked: -1,
  held: 1,
  unheld: -1,
  impounded: 1,
};

/** These are run and not kept, so no inventory shows them. */
const UNSEEN = ['console_command', 'player_command', 'trigger'];

/** Returns what one player's rows add to that player's goods. */
export function owed(rows: Row[]): Goods {
  const goods: Goods = new Map();
  const delivered = new Set<string | undefined>();
  for (const { entry, flow = '', good = '', item_id, serial, revision, amount = 0 } of rows) {
    if (entry !== 'good' || UNSEEN.includes(good)) continue;
    if (flow === 'deposited') delivered.add(serial);
    // The plugin gives a serial to an item that has none as it stakes it.
    const hadSerial = flow !== 'staked' || delivered.has(serial);
    add(goods, kindOf(good, item_id, hadSerial && serial, revision), (SIGNS[flow] ?? 0) * amount);
  }
  return goods;
}

/** Tells whether a delivery is on its way or a stake is held. A case waits for staff, not for us. */
export function isMoving(rows: Row[]): boolean {
  const lastSteps = new Map<string | undefined, string>();
  let held = 0;
  for (const { step, delivery_id, flow, amount = 0 } of rows) {
    if (step && step !== 'ignored') lastSteps.set(delivery_id, step);
    if (flow === 'held' || flow === 'unheld') held += flow === 'held' ? amount : -amount;
  }
  const ended = ['confirmed', 'discarded', 'in_doubt'];
  return held !== 0 || [...lastSteps.values()].some((step) => !ended.includes(step));
}

export function differences(expected: Goods, seen: Goods): Difference[] {
  return [...new Set([...expected.keys(), ...seen.keys()])]
    .map((good) => ({ good, expected: expected.get(good) ?? 0, seen: seen.get(good) ?? 0 }))
    .filter((line) => line.expected !== line.seen);
}

/** Adds up units of items, and points of XP. */
export function totals(lines: Difference[]): { lost: number; duplicated: number } {
  const sum = (sign: number) =>
    lines.reduce((all, line) => all + Math.max(0, sign * (line.seen - line.expected)), 0);
  return { lost: sum(-1), duplicated: sum(1) };
}
