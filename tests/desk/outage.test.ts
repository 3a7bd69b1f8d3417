// The pages while a worker is down. It stays down, so this runs last.
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { cli, newPlayer, setting } from './lib/cluster.ts';
import * as on from './lib/steps.ts';

test("a stopped worker shows in health, and hides nothing else of a player's", async (t) => {
  const player = await newPlayer();
  await cli('coins', 'give', 8, player.id);
  const { page } = await on.openAs(t, 'support', 'health');
  const skills = page.getByRole('row', { name: /^skills/ });
  await on.sees(skills, '1 of 1');
  await on.sees(page, /^\d+ checks passed$/);

  const library = `${import.meta.dirname}/../../deploy/lib/process.sh`;
  const script = 'state=$1; source "$2"; process_signal worker-skills TERM';
  execFileSync('bash', ['-c', script, '-', setting('LOOTWORKS_LOCAL_DIR'), library]);
  await on.sees(page.getByRole('alert'), 'The cluster needs attention.');
  await on.sees(skills, 'Problem');
  await on.sees(on.card(page, 'Findings'), /skills/);

  await page.goto(`/#/players/${player.id}`);
  await on.seesTile(page, 'Coins', '8');
  await on.sees(page.locator('.notice'), /skills/);
});
