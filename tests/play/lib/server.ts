// One Minestom server, as a child process.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { until } from './wait.ts';

export type ServerId = 'a' | 'b';

/** Reads what tests/play/run has put in the environment. */
export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. Start the bots with tests/play/run.`);
  return value;
}

const portOf = (id: ServerId) => Number(setting('LW_PORT')) + (id === 'a' ? 0 : 1);

export interface Launch {
  /** A class among the server's tests, to run in place of the jar's own. */
  testMain?: string;
  /** Uses the optimising compiler, at the price of a slower start. */
  fast?: boolean;
  /** In place of the cluster's. */
  brokers?: string;
}

export class Server {
  readonly id: ServerId;
  readonly port: number;
  /** Every line that it has printed, through all of its restarts. */
  readonly log: string[] = [];
  isUp = false;
  #launch: Launch;
  #process: ChildProcessWithoutNullStreams | undefined;

  constructor(id: ServerId, launch: Launch) {
    this.id = id;
    this.port = portOf(id);
    this.#launch = launch;
  }

  async start(launch = this.#launch): Promise<void> {
    const stack = setting('LOOTWORKS_LOCAL_DIR');
    const jar = setting('LW_SERVER_JAR');
    const main = launch.testMain
      ? ['-cp', `${jar}:${join(dirname(jar), 'test-classes')}`, launch.testMain]
      : ['-jar', jar];
    const java = [
      setting('LW_JAVA'),
      ...(launch.fast ? ['-Xmx2g'] : ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1']),
      ...[
        '-XX:-UsePerfData',
        '--sun-misc-unsafe-memory-access=allow',
        '-Dminestom.chunk-view-distance=2',
      ],
      // A bot that the machine has starved is not a player who has gone.
      ...['-Dminestom.keep-alive-kick=120000', '-Dminestom.socket-timeout=120000'],
      ...main,
      ...['--id', this.id, '--servers', `a=${portOf('a')},b=${portOf('b')}`],
      ...['--dir', join(stack, 'play'), '--prefix', setting('LOOTWORKS_PREFIX')],
      ...['--brokers', launch.brokers ?? setting('LOOTWORKS_BROKERS')],
    ];
    // The server ends with this process, however that ends.
    const child = spawn('setpriv', ['--pdeathsig', 'KILL', ...java]);
    this.#process = child;
    child.on('exit', () => {
      this.isUp = false;
    });
    child.stdin.on('error', () => {});
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on('line', (line) => {
        this.log.push(line);
        appendFileSync(join(stack, 'log', `server-${this.id}.log`), `${line}\n`);
      });
    }
    await this.logs(/Server \w+ is ready/, this.log.length, 300_000);
    this.isUp = true;
  }

  /** Types a command at the console. */
  console(line: string): void {
    this.#process?.stdin.write(`${line}\n`);
  }

  /** Waits for a line of the log, at that index or later. */
  logs(pattern: RegExp, from = 0, patienceMs?: number): Promise<string> {
    const probe = () => {
      const line = this.log.slice(from).find((text) => pattern.test(text));
      if (!line && !this.#runs()) {
        throw new Error(`Server ${this.id} has ended:\n${this.log.slice(-15).join('\n')}`);
      }
      return line;
    };
    return until(`server ${this.id} to log ${pattern}`, probe, patienceMs);
  }

  async stop(signal: 'SIGTERM' | 'SIGKILL'): Promise<void> {
    if (this.#process && this.#runs()) {
      this.isUp = false;
      this.#process.kill(signal);
      await once(this.#process, 'close');
    }
  }

  #runs(): boolean {
    return this.#process?.exitCode === null && this.#process.signalCode === null;
  }
}
