// The staff's work on one player: finding, reading, giving, taking and undoing.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { go } from './lib/browser.ts';
import * as cluster from './lib/cluster.ts';
import * as on from './lib/steps.ts';

const { cli, coinsOf, eventually, newPlayer, unique } = cluster;

test('the search box finds a name, UUID, order, request, case and serial', async (t) => {
  const [player, shop] = await Promise.all([newPlayer(), cluster.newStaff('shop')]);
  const [order, request] = [unique('web/#?'), unique('ticket-')];
  const lines = [{ keys: 'launch', amount: 2 }];
  await cluster.api(shop, 'orders', { id: order, player: player.name, lines });
  await cli('coins', 'give', 12, player.id, '--request-id', request);
  await cli('item', 'give', 'ember_blade', 1, player.id);
  const caseId = await cluster.newCase(player, 'TOO_OLD', 'It came late.', { material: 'BOW' });
  const readSerial = async () =>
    /"serial":"([^"]+)"/.exec(JSON.stringify(await cli('mailbox', 'list', player.id)))?.[1] ?? '';
  await eventually(async () => (await readSerial()) !== '', true);
  const serial = await readSerial();

  const { page } = await on.openAs(t, 'support', '', { mayFail: /v1\/orders\/ticket.* 404/ });
  for (const [text, heading, shown] of [
    [` ${player.name.toUpperCase()} `, player.name, player.id],
    [order, 'Order', '2 launch keys'],
    [player.id.replaceAll('-', ''), player.name, player.id],
    [request, 'Trace', /12 coins/],
    [caseId, 'Case', 'It came late.'],
    [serial, 'Trace', /ember.blade/i],
  ] as const) {
    await on.search(page, text);
    await on.seesHeading(page, heading);
    await on.sees(page.getByRole('main'), shown);
  }

  await on.search(page, player.name.slice(0, -1));
  await on.card(page, 'Results').getByRole('link', { name: player.name }).click();
  await on.seesHeading(page, player.name);
});

test('a player has holdings in each realm, debts and waiting deliveries', async (t) => {
  const [player, order] = [await newPlayer(), unique('order-')];
  await cli('fragments', 'give', 12.5, player.id, '--realm', 'survival');
  await cli('fragments', 'give', 3000, player.id, '--realm', 'skyblock');
  await cli('coins', 'give', 100, player.id, '--request-id', order);
  await cli('coins', 'take', 60, player.id);
  await cli('revoke', order, '--reason', 'chargeback');
  await cli('item', 'give', 'ember_blade', 1, player.id);

  const { page } = await on.openAs(t, 'support', `players/${player.name}`);
  await on.seesTile(page.getByRole('group', { name: 'In survival' }), 'Fragments', '12.5');
  await on.seesTile(page.getByRole('group', { name: 'In skyblock' }), 'Fragments', '3,000');
  await on.seesTile(on.card(page, 'Debts'), 'Coins', '60');
  await on.sees(on.entry(on.card(page, 'Waiting deliveries'), /ember.blade/i), 'Pending');
});

test('the timeline is filtered and paged, and its address keeps the filters', async (t) => {
  const player = await newPlayer();
  await cli('crate', 'give', 'vote', 7, player.id, '--actor', 'vote-site');
  const gift = { header: { subject: player.id }, give_coins: { amount: 1 } };
  await cluster.send('enchant', ...Array(55).fill(gift));

  const { page } = await on.openAs(t, 'support', `players/${player.id}`);
  const timeline = on.card(page, 'Timeline');
  const events = timeline.getByRole('listitem');
  await eventually(() => events.count(), 50);
  await on.press(timeline, 'Show older');
  await on.sees(timeline, /7 vote keys/);

  await timeline.getByText('Filters').click();
  const filters = { About: 'Crates and keys', Crate: 'vote', Actor: 'vote-site' };
  for (const [label, value] of Object.entries(filters)) {
    await on.press(timeline, 'Clear');
    await on.enter(timeline, { [label]: value });
    await on.press(timeline, 'Filter');
    await eventually(() => events.count(), 1);
  }
  await page.reload();
  await eventually(() => events.count(), 1);

  // Half an hour from now in UTC is five hours ago on the browser's clock.
  const soon = new Date(Date.now() + 30 * 60_000).toISOString().slice(0, 16);
  await on.enter(timeline, { To: soon });
  await on.press(timeline, 'Filter');
  await on.sees(timeline, 'Nothing matches.');
});

test('staff give, take and undo, each after a preview', async (t) => {
  const player = await newPlayer();
  const { page, staff } = await on.openAs(t, 'admin', `players/${player.id}`);
  const holdings = on.card(page, 'Holdings');

  await on.press(page, 'Give');
  const dialog = page.getByRole('dialog');
  await on.enter(dialog, { Crate: 'vote', Amount: '3' });
  await on.press(dialog, 'Add a line');
  await on.preview(page, { What: 'Coins', Amount: '500', Reason: 'lost in a rollback' });
  await on.sees(dialog, /3 vote keys.*500 coins/);
  assert.equal(await coinsOf(player), 0);
  await on.confirm(dialog, 'Give');
  await on.seesTile(holdings, 'Keys: vote', '3');
  await on.seesTile(holdings, 'Coins', '500');
  await on.sees(on.entry(on.card(page, 'Timeline'), /500 coins/), staff.name);

  await on.press(page, 'Take');
  await on.confirm(await on.preview(page, { Balance: 'Coins (has 500)', Amount: '120' }), 'Take');
  await on.seesTile(holdings, 'Coins', '380');

  await on.press(page, /^Undo: .*120 coins/);
  await on.preview(page);
  assert.equal(await coinsOf(player), 380);
  await on.confirm(dialog, 'Undo');
  await on.seesTile(holdings, 'Coins', '500');
});

test('every kind of line can be given, and a bad one is named', async (t) => {
  const player = await newPlayer();
  const skill = (await cli('skills', 'list')).skills[0].skill;
  const { page } = await on.openAs(t, 'admin', `players/${player.id}`, { mayFail: /give .* 400/ });
  await on.press(page, 'Give');
  const dialog = page.getByRole('dialog');
  const lines: Record<string, string>[] = [
    { What: 'Fragments', Amount: '2.5' },
    { What: 'Plain item', Material: 'dimond_sword', Enchantments: 'sharpness 5, mending' },
    { What: 'Custom item', Item: 'ember_blade' },
    { What: 'Skill level', Skill: skill, Level: '1' },
    { What: 'Booster', Multiplier: '1.5' },
    { What: 'XP', Amount: '30' },
    { What: 'Money', Amount: '40' },
    { What: 'Command', 'Console command': 'say {player}' },
  ];
  for (const line of lines) {
    await on.enter(dialog, line);
    await on.press(dialog, 'Add a line');
  }
  await on.buttonIn(dialog, 'Remove').last().click();
  await on.enter(dialog, { Realm: 'skyblock', Reason: 'a prize' });
  await on.press(dialog, 'Preview');
  await on.sees(dialog.getByRole('alert'), /^Line 2: .*dimond_sword/);

  await on.confirm(await on.preview(page, { Material: 'diamond_sword' }), 'Give');
  await on.seesTile(page.getByRole('group', { name: 'In skyblock' }), 'Fragments', '2.5');
  await on.sees(on.card(page, 'Waiting deliveries'), `say ${player.name}`);
  assert.match(JSON.stringify(await cli('mailbox', 'list', player.id)), /mending.*sharpness/i);
});

test('a double click, a retry and a reload after a lost answer pay once', async (t) => {
  const player = await newPlayer();
  const { page } = await on.openAs(t, 'support', `players/${player.id}`, { mayFail: /v1\/give/ });
  const dialog = page.getByRole('dialog');
  const ids = new Set<string>();
  let answersToLose = 0;
  await page.route('**/v1/give', async (route) => {
    const { id, preview } = route.request().postDataJSON();
    if (!preview) ids.add(id);
    if (preview || answersToLose === 0) return route.continue();
    answersToLose--;
    await route.fetch({ headers: await route.request().allHeaders() });
    return route.abort();
  });
  async function previewCoins(amount: string) {
    await on.press(page, 'Give');
    await on.preview(page, { What: 'Coins', Amount: amount });
  }

  await previewCoins('1');
  await on.buttonIn(dialog, 'Give').dblclick();
  await on.sees(dialog, 'Done.');
  await on.press(dialog, 'Close');

  answersToLose = 1;
  await previewCoins('10');
  await on.press(dialog, 'Give');
  await on.confirm(dialog, 'Send again');

  answersToLose = 1;
  await previewCoins('100');
  await on.press(dialog, 'Give');
  await on.sees(dialog, 'got no answer');
  await page.reload();
  await on.press(page, 'Give');
  await on.enter(dialog, { What: 'Coins', Amount: '100', Reason: 'worded another way' });
  await on.press(dialog, 'Preview');
  await on.confirm(dialog, 'Send again');

  // The same gift after a known outcome is a new one.
  await previewCoins('100');
  await on.confirm(dialog, 'Give');
  assert.equal(ids.size, 4);
  await eventually(() => coinsOf(player), 211);
});

test("an admin undoes a shop's order from its page", async (t) => {
  const [player, shop] = await Promise.all([newPlayer(), cluster.newStaff('shop')]);
  const id = unique('web-');
  await cluster.api(shop, 'orders', { id, player: player.id, lines: [{ coins: 900 }] });
  await eventually(() => coinsOf(player), 900);

  const { page } = await on.openAs(t, 'admin');
  await go(page, `orders/${id}`);
  await on.sees(on.card(page, 'Lines'), `placed by ${shop.name}`);
  await on.press(page, /^Undo/);
  await on.confirm(await on.preview(page), 'Undo');
  await on.sees(page, 'The order was taken back');
  await eventually(() => coinsOf(player), 0);
});
