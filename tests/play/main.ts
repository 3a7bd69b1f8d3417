// What tests/play/run starts, once the cluster is up.

import { flags } from './flags.ts';
import { runKills } from './kills/run.ts';
import { Network } from './lib/network.ts';
import { runScenarios } from './lib/scenario.ts';
import { drawMenus } from './pictures/tour.ts';
import { measureSpeed } from './speed.ts';

function print(results: Record<string, unknown>): void {
  if (flags.json) {
    console.log(JSON.stringify(results, null, 2));
    return;
  }
  for (const [name, value] of Object.entries(results)) {
    console.log(`${name.padEnd(20)} ${JSON.stringify(value)}`);
  }
}

const parts: { passed: boolean }[] = [];
const network = await Network.start(
  flags.sabotage ? { testMain: 'lootworks.minestom.SabotagedServer' } : {},
);
try {
  if (flags.pictures) await drawMenus(network, flags.pictures);
  if (flags.kills !== undefined)
    parts.push(await runKills(network, { ...flags, kills: flags.kills }));
  await network.quitAll();
  if (flags.scenarios) {
    const scenarios = await runScenarios(network, flags.scenarios);
    parts.push({ passed: scenarios.failed.length === 0, ...{ scenarios } });
  }
  if (flags.speed) parts.push(await measureSpeed(network));
} finally {
  await network.stop();
}
const passed = parts.every((part) => part.passed);
print(Object.assign({}, ...parts, { passed }));
process.exit(passed ? 0 : 1);
