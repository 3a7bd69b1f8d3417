// Approvals, cases and compensation.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { go } from './lib/browser.ts';
import { api, cli, coinsOf, eventually, newCase, newPlayer, unique } from './lib/cluster.ts';
import * as on from './lib/steps.ts';

test("a gift above support's limits waits for a second person", async (t) => {
  const player = await newPlayer();
  const asker = await on.openAs(t, 'support', `players/${player.id}`);
  const reason = unique('lost a fortune ');
  await on.press(asker.page, 'Give');
  const dialog = await on.preview(asker.page, { What: 'Coins', Amount: '50000', Reason: reason });
  await on.confirm(dialog, 'Ask for approval', 'This waits for a second person');

  await go(asker.page, 'queue');
  const own = on.entry(asker.page, reason);
  assert.deepEqual(await own.getByRole('button').allTextContents(), ['Withdraw']);
  assert.equal(await coinsOf(player), 0);

  const { page } = await on.openAs(t, 'admin', 'queue');
  await on.sees(on.entry(page, reason), `asked by ${asker.staff.name}`);
  await on.press(on.entry(page, reason), /^Approve/);
  await on.confirm(page.getByRole('dialog'), 'Approve');
  await on.entry(page, reason).waitFor({ state: 'detached' });
  await eventually(() => coinsOf(player), 50000);
});

test('a change that is rejected or withdrawn pays nothing', async (t) => {
  const player = await newPlayer();
  const [asker, admin] = await Promise.all([on.openAs(t, 'support'), on.openAs(t, 'admin')]);
  await api(asker.staff, 'give', { player: player.id, lines: [{ coins: 25 }], reason: 'small' });
  for (const [page, verb] of [
    [admin.page, 'Reject'],
    [asker.page, 'Withdraw'],
  ] as const) {
    const reason = unique('large ');
    await api(asker.staff, 'give', { player: player.id, lines: [{ coins: 99999 }], reason });
    await go(page, 'queue');
    await on.press(on.entry(page, reason), new RegExp(`^${verb}`));
    await on.enter(page.getByRole('dialog'), { Note: 'too much' });
    await on.confirm(page.getByRole('dialog'), verb, 'Nothing was changed.');
    await on.entry(page, reason).waitFor({ state: 'detached' });
  }
  await asker.page.getByText('Your limits today').click();
  await on.sees(asker.page, '25 of 10,000');
  await eventually(() => coinsOf(player), 25);
});

test('support reads a case and follows its suggestion', async (t) => {
  const player = await newPlayer();
  const cause = unique("The server's clock was wrong ");
  await newCase(player, 'FROM_THE_FUTURE', cause, { material: 'TRIDENT' });

  const { page } = await on.openAs(t, 'support', 'queue', { mayFail: /v1\/cases\/.* 404/ });
  await on.sees(on.entry(page, cause), 'Suggested: Pay');
  await page.getByRole('link', { name: cause }).click();
  await on.sees(on.card(page, 'Goods'), /trident/i);
  await on.card(page, 'Evidence').getByRole('listitem').first().waitFor();
  await on.press(page, 'Resolve');
  assert.ok(await page.getByRole('radio', { name: /^Pay/ }).isChecked());
  await on.confirm(await on.preview(page), 'Resolve');
  await on.sees(page, /^Closed$/);

  await go(page, `players/${player.id}`);
  await on.sees(on.card(page, 'Waiting deliveries'), /trident/i);
  assert.equal(await on.card(page, 'Open cases').count(), 0);
});

test('a compensation pays those who opened a crate, and one undo takes it back', async (t) => {
  const players = await Promise.all([newPlayer(), newPlayer(), newPlayer()]);
  const balances = () => Promise.all(players.map(coinsOf));
  // The form takes whole seconds, so the period starts and ends on one.
  async function nextSecond() {
    const second = Math.floor(Date.now() / 1000) + 1;
    await eventually(async () => Date.now() > second * 1000, true);
    const local = new Date(second * 1000).toLocaleString('sv', { timeZone: 'Asia/Kolkata' });
    return local.replace(' ', 'T').replace(/:00$/, '');
  }
  const from = await nextSecond();
  await cli('crate', 'give', 'launch', 1, ...players.map(({ id }) => id));
  for (const { id } of players.slice(0, 2)) {
    await cli('crate', 'open', 'launch', id, '--realm', 'survival');
  }
  const to = await nextSecond();

  const { page } = await on.openAs(t, 'admin', 'compensation');
  const form = on.card(page, 'New compensation');
  await on.enter(form, { 'Everyone who': 'opened launch', From: from, To: to });
  await on.enter(form, { What: 'Coins', Amount: '40', Reason: 'the crate was broken' });
  await on.press(form, 'Preview');
  await on.sees(form, /2 players/);
  assert.deepEqual(await balances(), [0, 0, 0]);
  await on.press(form, 'Compensate');
  await on.sees(form, 'Done.');
  await eventually(balances, [40, 40, 0]);

  const id = (await form.getByRole('link').textContent()) ?? '';
  await on.press(page, 'Undo by id');
  await on.confirm(await on.preview(page, { Id: id }), 'Undo');
  await eventually(balances, [0, 0, 0]);
});
