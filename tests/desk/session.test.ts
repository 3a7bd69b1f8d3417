// Signing in and out, what each role is shown, and a desk that does not answer.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { enterToken, go, settled } from './lib/browser.ts';
import { cli, coinsOf, eventually, newPlayer, newStaff } from './lib/cluster.ts';
import * as on from './lib/steps.ts';

test('only a token of the staff signs in, and signing out ends the session', async (t) => {
  const [shop, support] = await Promise.all([newStaff('shop'), newStaff('support')]);
  const page = await on.openPage(t, { mayFail: /session .* 403|health .* 401/ });
  await page.goto('/#/health');
  await enterToken(page, 'wrong');
  await page.getByRole('alert').waitFor();
  await enterToken(page, shop.token);
  await on.sees(page, "A shop's token cannot sign in.");
  await page.keyboard.press('Escape');
  await enterToken(page, support.token);
  await on.seesHeading(page, 'Health');

  await page.reload();
  await on.seesHeading(page, 'Health');
  const readable = await page.evaluate(
    'JSON.stringify([document.cookie, localStorage, sessionStorage, location.href])',
  );
  assert.ok(!String(readable).includes(support.token));

  await on.press(page, 'Sign out');
  await page.getByLabel('Token').waitFor();
  assert.deepEqual(await page.context().cookies(), []);
});

const roles = [
  { role: 'support', menu: ['Queue', 'Compensation'], barred: 'economy', gives: true },
  { role: 'analyst', menu: ['Economy'], barred: 'queue', gives: false },
  { role: 'admin', menu: ['Queue', 'Compensation', 'Economy'], barred: null, gives: true },
] as const;

for (const { role, menu, barred, gives } of roles) {
  test(`${role} is shown only what the role may do`, async (t) => {
    const player = await newPlayer();
    await cli('coins', 'give', 5, player.id);
    const { page } = await on.openAs(t, role);
    await settled(page);
    await on.seesTile(page, 'Workers ready', '[0-7] of 7');
    assert.deepEqual(await page.getByRole('navigation').getByRole('link').allTextContents(), [
      'Overview',
      ...menu,
      'Events',
      'Health',
    ]);

    await go(page, `players/${player.name}`);
    await on.sees(on.card(page, 'Timeline'), /5 coins/);
    assert.equal(await on.buttonIn(page, /^(Give|Take|Undo)/).count(), gives ? 3 : 0);

    await go(page, 'events');
    assert.equal((await on.buttonIn(page, /^(Start|Pause)/).count()) > 0, role === 'admin');

    if (barred) {
      await go(page, barred);
      await on.seesHeading(page, 'Not for your role');
    }
  });
}

test('a session that ends in the middle of a form loses nothing', async (t) => {
  const player = await newPlayer();
  const { page, staff } = await on.openAs(t, 'support', `players/${player.id}`, { mayFail: /401/ });
  await on.press(page, 'Give');
  const dialog = await on.preview(page, { What: 'Coins', Amount: '70' });
  await page.context().clearCookies();
  await on.press(dialog, 'Give');
  await on.sees(page, 'Your session has ended.');
  await enterToken(page, staff.token);
  await on.sees(dialog, 'Done.');
  await eventually(() => coinsOf(player), 70);
});

test("one person's unfinished change is not sent in another's name", async (t) => {
  const [player, admin] = await Promise.all([newPlayer(), newStaff('admin')]);
  const { page, staff } = await on.openAs(t, 'support', `players/${player.id}`, { mayFail: /401/ });
  await on.press(page, 'Give');
  const dialog = await on.preview(page, { What: 'Coins', Amount: '70' });
  await cli('desk', 'token', 'revoke', staff.name);
  // A refresh that was under way may be the first to find the session ended, and cover the button.
  await on.buttonIn(dialog, 'Give').dispatchEvent('click');
  await enterToken(page, admin.token);
  await on.sees(page.getByRole('banner'), admin.name);
  await on.seesHeading(page, player.name);
  assert.equal(await page.getByRole('dialog').count(), 0);
  assert.equal(await coinsOf(player), 0);
});

test('a page says that it is loading, that it failed, and that it is out of date', async (t) => {
  const { page } = await on.openAs(t, 'support', 'health', { mayFail: /v1\/(events|players)/ });
  const answer = Promise.withResolvers<void>();
  await page.route('**/v1/events', (route) => answer.promise.then(() => route.abort()));
  await page.getByRole('link', { name: 'Events' }).click();
  await on.sees(page, 'Loading…');
  answer.resolve();
  await on.sees(page.getByRole('alert'), 'The desk did not answer.');

  await page.unrouteAll();
  await page.reload();
  await on.card(page, 'Crates').waitFor();
  await page.route('**/v1/events', (route) => route.fulfill({ status: 502, body: '<h1>Proxy' }));
  await page.evaluate(`document.dispatchEvent(new Event('visibilitychange'))`);
  await on.sees(page.getByRole('alert'), 'What is shown may be out of date.');
  await on.card(page, 'Crates').waitFor();
  await page.unrouteAll();
  await page.getByRole('alert').waitFor({ state: 'detached' });

  await page.goto('/#/players/Nobody_at_all');
  await on.sees(page.getByRole('alert'), /nobody_at_all/i);
  await page.goto('/#/players/%E0%A4%A');
  await on.seesHeading(page, 'This address is damaged');
});

test('a part that failed to load is tried again on request', async (t) => {
  const { page } = await on.openAs(t, 'support', 'health', { mayFail: /v1\/search/ });
  await page.route('**/v1/search?*', (route) => route.abort(), { times: 1 });
  await on.search(page, 'no such thing');
  await on.press(page, 'Try again');
  await on.sees(page, 'Nothing was found.');
});
