// Runs the scenarios: each file in scenarios/ exports a list of them.

import { readdirSync } from 'node:fs';
import { Network } from './network.ts';

export interface Scenario {
  name: string;
  /** Scenarios run side by side, unless one kills a server or needs a place to itself. */
  alone?: boolean;
  /** Throws to fail. Its players are sent away afterwards. */
  run(network: Network): Promise<void>;
}

export interface Tally {
  passed: number;
  failed: string[];
}

const AT_ONCE = 6;

async function load(pattern: RegExp): Promise<Scenario[]> {
  const folder = new URL('../scenarios/', import.meta.url);
  const all: Scenario[] = [];
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.ts'))) {
    const module: { scenarios?: Scenario[] } = await import(new URL(file, folder).href);
    for (const scenario of module.scenarios ?? []) {
      all.push({ ...scenario, name: `${file.slice(0, -3)}: ${scenario.name}` });
    }
  }
  return all.filter((scenario) => pattern.test(scenario.name));
}

async function runOne(scenario: Scenario, shared: Network, tally: Tally): Promise<void> {
  const network = new Network(shared.servers);
  const started = Date.now();
  try {
    await scenario.run(network);
    tally.passed++;
    console.error(`ok      ${scenario.name} (${Math.round((Date.now() - started) / 1000)} s)`);
  } catch (error) {
    tally.failed.push(scenario.name);
    console.error(`FAILED  ${scenario.name}\n${(error as Error).stack}`);
    console.error([...network.chats(), ...network.warnings()].join('\n'));
  }
  await network.quitAll();
}

export async function runScenarios(network: Network, pattern: RegExp): Promise<Tally> {
  const scenarios = await load(pattern);
  if (scenarios.length === 0) throw new Error(`No scenario matches ${pattern}.`);
  const tally: Tally = { passed: 0, failed: [] };
  const waiting = scenarios.filter((scenario) => !scenario.alone);
  const runWaiting = async () => {
    for (let next = waiting.shift(); next; next = waiting.shift())
      await runOne(next, network, tally);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, runWaiting));
  for (const scenario of scenarios.filter(({ alone }) => alone)) {
    await runOne(scenario, network, tally);
    await Promise.all(network.servers.map((server) => server.isUp || server.start()));
  }
  console.error(`scenarios: ${tally.passed} passed, ${tally.failed.length} failed`);
  return tally;
}
