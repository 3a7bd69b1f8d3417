// The analyst's page, the admin's events, and the public odds.
import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { api, cli, eventually, newPlayer, unique } from './lib/cluster.ts';
import * as on from './lib/steps.ts';

test('an analyst reads flows, balances, odds and who stands out', async (t) => {
  const ring = await Promise.all([newPlayer(), newPlayer(), newPlayer()]);
  const [first, second] = ring;
  const inSkyblock = ['--realm', 'skyblock'];
  await cli('fragments', 'give', 7654321, first.id, ...inSkyblock);
  for (const [index, { id }] of ring.entries()) {
    const next = ring[index + 1] ?? first;
    await cli('fragments', 'send', 500000, id, next.id, ...inSkyblock);
    const balance = async () =>
      (await cli('fragments', 'show', next.id, ...inSkyblock)).thousandths;
    await eventually(async () => Number(await balance()) / 1000, next === first ? 7654321 : 500000);
  }
  await cli('crate', 'give', 'launch', 20, second.id);
  await cli('crate', 'open', 'launch', second.id, '--count', 20, ...inSkyblock);

  const { page } = await on.openAs(t, 'analyst', 'economy');
  await on.enter(page, { Period: 'Last 24 hours', Realm: 'skyblock' });
  await on.enter(page, { Currency: 'Fragments in skyblock' });
  await page.reload();

  const flows = on.card(page, 'Sources and sinks');
  await flows.getByRole('img', { name: /Fragments in skyblock/ }).waitFor();
  await flows.getByText('The chart’s figures').click();
  const figure = async (cell: Promise<string | null>) =>
    Number((await cell)?.replace(/[^\d.]/g, ''));
  const total = await figure(flows.locator('.tile', { hasText: 'Came in' }).textContent());
  const hours = await flows.locator('details [data-title=In]').all();
  const parts = await Promise.all(hours.map((cell) => figure(cell.textContent())));
  assert.ok(total >= 7654321);
  assert.ok(Math.abs(parts.reduce((sum, part) => sum + part) - total) < 0.01);
  assert.equal(await flows.locator('rect.source:not([height="0"])').count(), hours.length);
  await flows.getByRole('link', { name: first.name }).waitFor();

  const richest = on.card(page, 'Top balances now').getByRole('row', { name: first.name });
  await on.sees(richest, '7,654,321');
  await on.sees(on.entry(on.card(page, 'Players who stand out'), /Ring of transfers/), /fragments/);

  const odds = on.card(page, 'Observed against published odds');
  const dice = odds.locator('details', { hasText: /crown/ }).first();
  if ((await dice.getAttribute('open')) === null) await dice.locator('summary').click();
  await on.sees(dice.getByRole('row', { name: /crown/ }).locator('[data-title=Published]'), '25%');

  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: /as CSV/ }).click();
  assert.ok((await text(await (await download).createReadStream())).includes(first.id));
});

test('an admin starts and ends a booster', async (t) => {
  const name = unique('Weekend ');
  const { page, staff } = await on.openAs(t, 'admin', 'events');
  const running = async () => JSON.stringify(await api(staff, 'events')).includes(name);
  await on.press(page, 'Start a booster');
  const dialog = await on.preview(page, { Multiplier: '2.5', Duration: '48h', Name: name });
  assert.equal(await running(), false);
  await on.confirm(dialog, 'Start');
  await on.sees(on.entry(page, name), 'Fragments earned ×2.5');
  assert.equal(await running(), true);

  await on.press(page, `End ${name}`);
  await on.confirm(await on.preview(page), 'End');
  await on.entry(page, name).waitFor({ state: 'detached' });
  assert.equal(await running(), false);
});

test('an admin pauses a crate, resumes it, and sees its stock fall', async (t) => {
  const player = await newPlayer();
  await cli('crate', 'give', 'launch', 1, player.id);
  const open = () => cli('crate', 'open', 'launch', player.id, '--realm', 'survival');
  const { page } = await on.openAs(t, 'admin', 'events');
  const crate = on.entry(on.card(page, 'Crates'), 'launch');
  async function stockLeft() {
    await crate.waitFor();
    const cells = await crate.locator('[data-title=Left]').allTextContents();
    return cells.reduce((sum, cell) => sum + Number.parseInt(cell.replace(',', ''), 10), 0);
  }
  const before = await stockLeft();

  await on.press(crate, /^Pause/);
  await on.confirm(await on.preview(page), 'Pause');
  await on.sees(crate, 'Paused');
  await assert.rejects(open, { stdout: /PAUSED/ });

  await on.press(crate, /^Resume/);
  await on.confirm(await on.preview(page), 'Resume');
  await open();
  await page.reload();
  await eventually(stockLeft, before - 1);
});

test('anybody reads the public odds', async (t) => {
  const page = await on.openPage(t);
  await page.goto('/odds');
  const rows = on.card(page, 'Launch crate').getByRole('row');
  await on.sees(rows.nth(1), '75%');
  await on.sees(rows.nth(2), '25%');
});
