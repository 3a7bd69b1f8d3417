// What tests/play/run starts, once the cluster is up.

import { flags } from './flags.ts';
import { Network } from './lib/network.ts';
import { runScenarios } from './lib/scenario.ts';

const network = await Network.start({});
const results: Record<string, unknown> = {};
let passed = true;
try {
  if (flags.scenarios) {
    const scenarios = await runScenarios(network, flags.scenarios);
    results.scenarios = scenarios;
    passed &&= scenarios.failed.length === 0;
  }
} finally {
  await network.stop();
}
if (flags.json) console.log(JSON.stringify(results, null, 2));
process.exit(passed ? 0 : 1);
