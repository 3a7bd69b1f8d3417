// The two servers, the cluster's CLI, and the bots that have joined.

import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { Player, type PlayerOptions } from './player.ts';
import { type Launch, Server, type ServerId, setting } from './server.ts';

/** Runs `lootworks`, and returns what it printed. Throws unless it exits with 0. */
export async function lootworks(...words: string[]): Promise<string> {
  const options = { maxBuffer: 1 << 30 };
  return (await promisify(execFile)(setting('LW_CLI'), words, options)).stdout;
}

export class Network {
  readonly servers: Server[];
  #players: Player[] = [];

  constructor(servers: Server[]) {
    this.servers = servers;
  }

  static async start(launch: Launch): Promise<Network> {
    const servers = [new Server('a', launch), new Server('b', launch)];
    await Promise.all(servers.map((server) => server.start()));
    return new Network(servers);
  }

  server(id: ServerId): Server {
    return this.servers[id === 'a' ? 0 : 1] as Server;
  }

  /** Makes a player whom the network has never seen, and who has not joined yet. */
  newPlayer(options: PlayerOptions = {}): Player {
    const player = new Player(`bot_${randomBytes(4).toString('hex')}`, options);
    this.#players.push(player);
    return player;
  }

  /** Brings a new player to the plaza, with an empty inventory and no staff rights. */
  async join(id: ServerId = 'a', options: PlayerOptions = {}): Promise<Player> {
    const player = this.newPlayer(options);
    await player.join(this.server(id));
    return player;
  }

  /** Runs `lootworks ... --json`. */
  async cli<T = Record<string, unknown>>(...words: string[]): Promise<T> {
    return JSON.parse(await lootworks(...words, '--json'));
  }

  /** Sends one command to a worker, as a server or a shop would, and returns its result. */
  async send<T>(worker: string, subject: string, body: object): Promise<T> {
    const sending = promisify(execFile)(setting('LW_CLI'), ['send', worker, '--wait']);
    sending.child.stdin?.end(`${JSON.stringify({ header: { subject }, ...body })}\n`);
    return JSON.parse((await sending).stdout);
  }

  /** Returns the last lines of chat that each player has seen. */
  chats(): string[] {
    return this.#players.flatMap((one) => one.chat.slice(-8).map((line) => `${one.name}: ${line}`));
  }

  /** Returns the last warnings and errors that each server has logged. */
  warnings(): string[] {
    return this.servers.flatMap(({ id, log }) =>
      log
        .filter((line) => /WARN|ERROR|Exception/.test(line))
        .slice(-8)
        .map((line) => `server ${id}: ${line}`),
    );
  }

  async quitAll(): Promise<void> {
    await Promise.all(this.#players.splice(0).map((player) => player.quit()));
  }

  async stop(): Promise<void> {
    await this.quitAll();
    await Promise.all(this.servers.map((server) => server.stop('SIGTERM')));
  }
}
