// The flags that tests/play/run passes on. Run by itself, this only checks them.

import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';

function count(flag: string, text: string, least: number, most: number): number {
  const value = /^\d+$/.test(text) ? Number(text) : -1;
  if (value < least || value > most) {
    throw new Error(`--${flag} takes a number from ${least} to ${most}, not '${text}'`);
  }
  return value;
}

function read() {
  const { values } = parseArgs({
    options: {
      kills: { type: 'string' },
      scenarios: { type: 'string' },
      speed: { type: 'boolean', default: false },
      pictures: { type: 'string' },
      json: { type: 'boolean', default: false },
      bots: { type: 'string', default: '8' },
      seed: { type: 'string', default: String(randomInt(1e9)) },
      sabotage: { type: 'boolean', default: false },
    },
  });
  const { scenarios, speed, pictures } = values;
  const kills = values.kills ?? (scenarios || speed || pictures ? undefined : '20');
  return {
    ...values,
    kills: kills === undefined ? undefined : count('kills', kills, 0, 1000),
    scenarios: scenarios ? new RegExp(scenarios === 'all' ? '' : scenarios, 'i') : undefined,
    bots: count('bots', values.bots, 2, 50),
    seed: count('seed', values.seed, 0, 2 ** 32 - 1),
  };
}

function readOrExit(): ReturnType<typeof read> {
  try {
    return read();
  } catch (error) {
    console.error(`error: ${(error as Error).message}\nSee tests/play/run --help.`);
    process.exit(2);
  }
}

export const flags = readOrExit();
