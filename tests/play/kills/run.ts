// The kill run: bots play while the servers are killed, and then their goods are counted.

import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { auditOf, type Row } from '../lib/audit.ts';
import { Dice } from '../lib/dice.ts';
import type { Network } from '../lib/network.ts';
import type { Server } from '../lib/server.ts';
import { until } from '../lib/wait.ts';
import { differences, isMoving, owed, totals } from './books.ts';
import { Roamer } from './roamer.ts';

export interface KillOptions {
  kills: number;
  bots: number;
  seed: number;
  sabotage: boolean;
}

/** The commands that show that a player has played each subsystem. */
const PLAYS: Record<string, (row: Row) => boolean> = {
  enchant: (row) => row.entry === 'event' && row.command === 'attempt_enchant',
  workshop: (row) => row.entry === 'event' && /^(scrap|repair|unbind)_item/.test(row.command ?? ''),
  crates: (row) => row.entry === 'event' && /^(reveal_opening|open_crate)/.test(row.command ?? ''),
  boss: (row) => row.entry === 'sent',
  fragments: (row) => row.entry === 'movement' && /block/.test(row.command ?? ''),
  skills: (row) => row.entry === 'event' && row.command === 'upgrade_skill',
};

/** Longer than the client's longest wait before it sends a request again. */
const QUIET_MS = 45_000;
/** Longer than a lease and the time-outs of a challenge and an opening. */
const SETTLE_MS = 300_000;

function countPlays(rows: Row[]): Record<string, number> {
  const count = (worker: string, shows: (row: Row) => boolean) =>
    rows.filter((row) => row.worker === worker && !row.refusal && shows(row)).length;
  return Object.fromEntries(
    Object.entries(PLAYS).map(([name, shows]) => [name, count(name, shows)]),
  );
}

class KillRun {
  #network: Network;
  #options: KillOptions;
  #dice: Dice;
  #roamers: Roamer[];
  #kills = 0;

  constructor(network: Network, options: KillOptions) {
    this.#network = network;
    this.#options = options;
    this.#dice = new Dice(`${options.seed}`);
    this.#roamers = Array.from(
      { length: options.bots },
      (_, number) => new Roamer(network, number, new Dice(`${options.seed}/${number}`)),
    );
  }

  async run() {
    await Promise.all(this.#roamers.map((roamer) => roamer.prepare()));
    const roaming = Promise.all(this.#roamers.map((roamer) => roamer.roam()));
    try {
      await Promise.race([this.#killAll(), roaming]);
    } finally {
      for (const roamer of this.#roamers) roamer.stop();
    }
    await roaming;
    return this.#report(await this.#settle());
  }

  #audit(): Promise<Row[]> {
    return auditOf(this.#roamers.map(({ player }) => player.id));
  }

  #sum(count: (roamer: Roamer) => number): number {
    return this.#roamers.reduce((sum, roamer) => sum + count(roamer), 0);
  }

  async #killAll(): Promise<void> {
    while (this.#kills < this.#options.kills) {
      const server = await this.#busyServer();
      await this.#awaitMoment(server);
      const both = this.#options.kills - this.#kills > 1 && this.#dice.oneIn(6);
      await Promise.all((both ? this.#network.servers : [server]).map((one) => this.#kill(one)));
    }
    const hasPlayedAll = async () => {
      await sleep(1000);
      return Object.values(countPlays(await this.#audit())).every((count) => count > 0);
    };
    // The report shows which subsystem is missing.
    await until('every subsystem to be played', hasPlayedAll, 120_000).catch(() => {});
  }

  /** Waits until the bots have moved a good many goods on one server. */
  #busyServer(): Promise<Server> {
    for (const roamer of this.#roamers) Object.assign(roamer.moves, { a: 0, b: 0 });
    const enough = 2 * this.#roamers.length + this.#dice.below(20);
    const isBusy = ({ id }: Server) => this.#sum((roamer) => roamer.moves[id]) >= enough;
    return until('the bots to play', () => this.#network.servers.find(isBusy), 300_000);
  }

  /**
   * Goods are in doubt for a few milliseconds only, which a kill at a random moment would seldom
   * hit. So three kills in four come right after a bot has seen a stake leave or a delivery arrive.
   */
  async #awaitMoment(server: Server): Promise<void> {
    if (this.#dice.oneIn(4)) {
      await sleep(this.#dice.below(1000));
      return;
    }
    const done = new AbortController();
    const signal = AbortSignal.any([done.signal, AbortSignal.timeout(120_000)]);
    await Promise.race(
      this.#roamers.map((roamer) => once(roamer, `moved on ${server.id}`, { signal })),
    );
    done.abort();
    if (this.#dice.oneIn(2)) await sleep(this.#dice.below(30));
  }

  async #kill(server: Server): Promise<void> {
    console.error(`Kill ${++this.#kills} of ${this.#options.kills}: server ${server.id}`);
    await server.stop('SIGKILL');
    await server.start();
  }

  /** Waits until nothing is on its way, and then compares. It changes no goods but by joining. */
  async #settle() {
    const deadline = Date.now() + SETTLE_MS;
    const quietMs = this.#options.sabotage ? 5_000 : QUIET_MS;
    let changed = Date.now();
    let agreed = 0;
    for (let before = -1; ; ) {
      await Promise.all(this.#roamers.map((roamer) => roamer.visitOtherServer()));
      const seen = await Promise.all(this.#roamers.map((roamer) => roamer.goods()));
      const rows = await this.#audit();
      const lines = this.#roamers.flatMap(({ player }, i) => {
        const expected = owed(rows.filter((row) => row.player === player.id));
        return differences(expected, seen[i] ?? new Map()).map((line) => ({
          player: player.name,
          ...line,
        }));
      });
      const size = rows.filter((row) => row.entry === 'good' || row.entry === 'delivery').length;
      if (size !== before || isMoving(rows)) [changed, agreed] = [Date.now(), 0];
      before = size;
      // A match must hold on both servers, with no change to the log in between.
      agreed = lines.length === 0 ? agreed + 1 : 0;
      if (agreed >= 3 || Date.now() - changed > quietMs || Date.now() > deadline)
        return { rows, lines };
      await sleep(1000);
    }
  }

  async #report({ rows, lines }: { rows: Row[]; lines: ReturnType<typeof differences> }) {
    const plays = countPlays(rows);
    const subsystems = Object.keys(plays).filter((name) => plays[name]);
    const { cases } = await this.#network.cli<{ cases: unknown[] }>('cases', 'list');
    const violations = await this.#violations();
    const { lost, duplicated } = totals(lines);
    const events = rows.filter((row) => row.entry === 'event');
    const stakes = new Set(
      rows.filter((row) => row.flow === 'staked').map((row) => row.request_id),
    );
    return {
      passed: subsystems.length === 6 && lost + duplicated + cases.length + violations.length === 0,
      subsystems,
      kills: this.#kills,
      lost,
      duplicated,
      cases_for_staff: cases.length,
      audit_violations: violations.length,
      settled_from_saves: events.filter((row) => row.outcome === 'doubt_settled').length,
      plays,
      stakes: stakes.size,
      deliveries: rows.filter((row) => row.step === 'confirmed').length,
      hops: this.#sum((roamer) => roamer.hops),
      quits_in_mid_action: this.#sum((roamer) => roamer.quits),
      actions_given_up: this.#sum((roamer) => roamer.stalls),
      seed: this.#options.seed,
      problems: [...lines, ...cases, ...violations],
    };
  }

  /** `verify` prints its findings and exits with 1 if there are any. */
  async #violations(): Promise<unknown[]> {
    const verdict = await this.#network
      .cli('verify')
      .catch((failure) => JSON.parse(failure.stdout));
    return verdict.violations;
  }
}

export function runKills(network: Network, options: KillOptions) {
  return new KillRun(network, options).run();
}
