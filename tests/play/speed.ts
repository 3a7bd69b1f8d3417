// The benchmark: the plugin's share of a tick under a crowd, and the time from click to answer.

import { randomBytes } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { auditOf } from './lib/audit.ts';
import type { Network } from './lib/network.ts';
import { idOf, type Player } from './lib/player.ts';
import { BLADE, BOOK, CONFIRM, receive, SCRAP, visit } from './lib/plaza.ts';
import { type Server, setting } from './lib/server.ts';

const MINERS = 200;
const WARM_UP_TICKS = 600;
const MEASURED_TICKS = 1200;
const TARGET_MS = 0.5;
const WARM_UP_CLICKS = 20;
const MEASURED_CLICKS = 100;

function summarise(samples: number[]) {
  const sorted = samples.toSorted((a, b) => a - b);
  const round = (ms = 0) => Number(ms.toPrecision(3));
  const at = (share: number) => round(sorted[Math.ceil(share * sorted.length) - 1]);
  const mean = round(samples.reduce((sum, ms) => sum + ms) / samples.length);
  return { mean, p50: at(0.5), p99: at(0.99), max: at(1) };
}

/** Returns the plugin's milliseconds in each tick. */
async function mine(server: Server, ticks: number): Promise<number[]> {
  const from = server.log.length;
  server.console(`mine ${ticks}`);
  const line = await server.logs(/^The plugin's clock/, from, 600_000);
  const nanos: number[] = JSON.parse(line.slice(line.indexOf('[')));
  return nanos.slice(1).map((reading, tick) => (reading - (nanos[tick] as number)) / 1e6);
}

/** Every miner earns fragments, and has the two skills that act on each block. */
async function measureTicks(network: Network, server: Server) {
  const prefix = `m${randomBytes(3).toString('hex')}_`;
  const ids = Array.from({ length: MINERS }, (_, number) => idOf(prefix + number));
  const rows = ids.flatMap((id) => [
    `${id},group,Miner,1`,
    `${id},skill,LuckyFind,5`,
    `${id},skill,EfficientMining,2`,
  ]);
  const file = join(setting('LOOTWORKS_LOCAL_DIR'), 'miners.csv');
  writeFileSync(file, ['player,ledger,id,value', ...rows, ''].join('\n'));
  await network.cli('import', 'players', file);

  const from = server.log.length;
  server.console(`crowd ${prefix} ${MINERS}`);
  await server.logs(/^The crowd is here/, from, 300_000);
  await mine(server, WARM_UP_TICKS);
  const started = performance.now();
  const ticks = await mine(server, MEASURED_TICKS);
  const seconds = (performance.now() - started) / 1000;
  const paid = (await auditOf(ids)).filter((row) => row.ledger === 'fragments');
  return {
    miners: MINERS,
    miners_paid: new Set(paid.map((row) => row.player)).size,
    ticks_per_second: Number((MEASURED_TICKS / seconds).toFixed(1)),
    plugin_ms_per_tick: summarise(ticks),
  };
}

/** Returns the time from a click to the packet after which the answer shows. */
async function timeClick(player: Player, slot: number, isAnswered: () => boolean): Promise<number> {
  // A click may come at any moment of a tick, and stays below the plugin's limit of eight a second.
  await sleep(150 + 50 * Math.random());
  const client: EventEmitter = player.bot._client;
  let answered: number | undefined;
  // The event "packet" comes before mineflayer has applied it.
  const look = () => {
    const now = performance.now();
    queueMicrotask(() => {
      if (isAnswered()) answered ??= now;
    });
  };
  client.on('packet', look);
  const clicked = performance.now();
  player.sendClick(slot);
  const end = await player.until('the answer to a click', () => answered);
  client.off('packet', look);
  return end - clicked;
}

async function repeat(click: () => Promise<number>) {
  const samples: number[] = [];
  while (samples.length < WARM_UP_CLICKS + MEASURED_CLICKS) samples.push(await click());
  return summarise(samples.slice(WARM_UP_CLICKS));
}

async function measureClicks(player: Player) {
  const shows = (pattern: RegExp) => () => player.icons(pattern).length > 0;
  await receive(player, 'ember_blade', BLADE);
  const book = await receive(player, 'book_sharpness', BOOK);
  await receive(player, 'elite_scrap_tiny', SCRAP, WARM_UP_CLICKS + MEASURED_CLICKS);

  await visit(player, 'Repairman');
  const local = await repeat(async () => {
    const ms = await timeClick(
      player,
      player.slotUnderMenu(await player.item(BLADE)),
      shows(BLADE),
    );
    await timeClick(player, (await player.icon(BLADE)).slot, () => !shows(BLADE)());
    return ms;
  });

  await visit(player, 'Enchanter', await player.item(BLADE));
  const quote = await repeat(async () => {
    const ms = await timeClick(player, player.slotUnderMenu(book), shows(/^You cannot afford/));
    await timeClick(player, player.slotUnderMenu(book), shows(/^Now choose a book/));
    return ms;
  });

  const repair = await repeat(async () => {
    await sleep(400);
    const blade = await player.item(BLADE);
    await visit(player, 'Repairman', blade, await player.item(SCRAP));
    const revision = () => `${player.items(BLADE)[0]?.tags['lootworks:revision']}`;
    const before = revision();
    return timeClick(
      player,
      (await player.icon(CONFIRM)).slot,
      () => player.count(BLADE) === 1 && revision() !== before,
    );
  });
  return { no_cluster: local, enchant_quote: quote, repaired_item_back: repair };
}

export async function measureSpeed(network: Network) {
  const server = network.server('a');
  await Promise.all(network.servers.map((one) => one.stop('SIGTERM')));
  const load = loadavg()[0];
  await server.start({ testMain: 'lootworks.minestom.CrowdedServer', fast: true });
  const clicks = await measureClicks(await network.join('a', { physics: false }));
  await network.quitAll();
  const ticks = await measureTicks(network, server);
  return {
    passed: ticks.miners_paid === MINERS && ticks.plugin_ms_per_tick.mean < TARGET_MS,
    ...ticks,
    click_to_answer_ms: clicks,
    load_average_before: load,
  };
}
