// Plays a small network, and takes the manual's screenshots: tests/desk/run --pictures docs/desk-pages
import { browser, go, newVisit, phone, settled, signIn } from './lib/browser.ts';
import { api, cli, newCase, newPlayer, newStaff } from './lib/cluster.ts';

const folder = process.argv[2];

await cli('simulate', '--servers', 2, '--players', 60, '--actions', 25, '--pause-ms', 20);
const [steve, alex] = [await newPlayer('Steve'), await newPlayer('Alex')];
const shop = await newStaff('shop', 'webshop');
const support = await newStaff('support', 'moderator');
const admin = await newStaff('admin', 'owner');

await cli('fragments', 'give', 1250, steve.id, '--realm', 'survival', '--actor', 'quests');
await cli('fragments', 'give', 310.5, steve.id, '--realm', 'skyblock', '--actor', 'quests');
const lines = [{ keys: 'launch', amount: 3 }, { coins: 2500 }];
await api(shop, 'orders', { id: 'web-1842', player: steve.name, lines });
await cli('crate', 'give', 'relic', 2, steve.id, '--actor', 'vote-site');
await cli('crate', 'open', 'relic', steve.id, '--realm', 'survival', '--actor', 'Steve');
await api(support, 'give', {
  player: alex.name,
  lines: [{ keys: 'relic', amount: 25 }],
  reason: 'lost in the rollback, ticket 4182',
});
await newCase(alex, 'FROM_THE_FUTURE', 'The server’s clock was ahead.', { material: 'TRIDENT' });
await api(admin, 'boosters', {
  booster: 'fragments',
  multiplier: 2,
  duration: '48h',
  name: 'Double weekend',
  reason: 'launch week',
});

const desktop = { viewport: { width: 900, height: 760 }, timezoneId: 'UTC' };
const { page } = await newVisit(desktop);
await signIn(page, admin, 'health');
for (const [name, address, height] of [
  ['player', `players/${steve.id}`, 900],
  ['queue', 'queue', 560],
  ['economy', 'economy?days=1', 820],
] as const) {
  await page.setViewportSize({ ...desktop.viewport, height });
  await go(page, address);
  if (name === 'economy') await page.getByLabel('Realm').waitFor();
  await page.screenshot({ path: `${folder}/${name}.png` });
}

const small = (await newVisit({ ...phone, colorScheme: 'dark', timezoneId: 'UTC' })).page;
await signIn(small, admin, 'events');
await settled(small);
await small.screenshot({ path: `${folder}/phone.png` });
await browser.close();
