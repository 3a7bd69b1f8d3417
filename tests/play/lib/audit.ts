// The audit log, as `lootworks audit export` writes it. docs/audit.md describes the columns.

import { lootworks } from './network.ts';

export interface Row {
  time?: string;
  entry: string;
  worker: string;
  player?: string;
  command?: string;
  outcome?: string;
  refusal?: string;
  server_id?: string;
  request_id?: string;
  flow?: string;
  good?: string;
  amount?: number;
  item_id?: string;
  serial?: string;
  revision?: number;
  step?: string;
  delivery_id?: string;
  ledger?: string;
  balance?: number;
  reason?: string;
}

/** Returns the rows about these players. They are in order of time. */
export async function auditOf(players: string[]): Promise<Row[]> {
  const lines = (await lootworks('audit', 'export')).split('\n').filter(Boolean);
  return lines
    .map((line): Row => JSON.parse(line))
    .filter((row) => players.includes(row.player ?? ''))
    .sort((a, b) => Date.parse(a.time ?? '') - Date.parse(b.time ?? ''));
}
