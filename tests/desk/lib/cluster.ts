// Sets the scene through the CLI, and reads back what the pages did.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual, promisify } from 'node:util';

export const PATIENCE_MS = Number(process.env.LW_PATIENCE_MS ?? 60_000);

export function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set. Use tests/desk/run.`);
}

export const deskUrl = setting('LOOTWORKS_DESK_URL');

export type Role = 'shop' | 'support' | 'analyst' | 'admin';
export type Player = { id: string; name: string };
export type Staff = { name: string; token: string };

export function unique(prefix: string): string {
  return `${prefix}${randomBytes(4).toString('hex')}`;
}

function start(args: string[]) {
  return promisify(execFile)(setting('LW_CLI'), args, { maxBuffer: 64 << 20 });
}

export async function cli(...args: (string | number)[]) {
  return JSON.parse((await start([...args.map(String), '--json'])).stdout);
}

/** Sends commands as a game server would. */
export async function send(worker: string, ...commands: object[]) {
  const sending = start(['send', worker, '--wait']);
  sending.child.stdin?.end(commands.map((command) => `${JSON.stringify(command)}\n`).join(''));
  await sending;
}

export async function newStaff(role: Role, name = unique(`${role}-`)): Promise<Staff> {
  return { name, token: (await cli('desk', 'token', 'add', name, '--role', role)).token };
}

/** A player who has joined once and left, so that deliveries wait. */
export async function newPlayer(name = unique('Player_')): Promise<Player> {
  const header = { subject: randomUUID(), server_id: 'lobby-1', realm: 'survival' };
  await send('mailbox', { header, claim_player: { name } }, { header, release_player: {} });
  return { id: header.subject, name };
}

/** Returns the case's id. */
export async function newCase(player: Player, code: string, message: string, item: object) {
  await send('mailbox', {
    header: { subject: player.id, server_id: 'lobby-1', realm: 'survival' },
    open_case: { cause: { code, message }, goods: [{ item: { amount: 1, ...item } }] },
  });
  return String((await cli('cases', 'list', player.id)).cases[0].case_id);
}

/** Calls the desk's API: POST with a body, and otherwise GET. */
export async function api(staff: Staff, endpoint: string, body?: object) {
  const response = await fetch(`${deskUrl}/v1/${endpoint}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${staff.token}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, text);
  return JSON.parse(text);
}

export async function coinsOf(player: Player): Promise<number> {
  return Number((await cli('coins', 'show', player.id)).coins);
}

/** Waits until `read` returns the expected value. */
export async function eventually<T>(read: () => Promise<T>, expected: T) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDeepStrictEqual(await read(), expected) && Date.now() < deadline) await pause(50);
  assert.deepEqual(await read(), expected);
}
