// What holds on every page: hostile names stay text, a phone fits it, and a keyboard works it.
import assert from 'node:assert/strict';
import { rm, writeFile } from 'node:fs/promises';
import { after, before, describe, test } from 'node:test';
import axe from 'axe-core';
import type { Locator, Page } from 'playwright-core';
import { go, phone, settled } from './lib/browser.ts';
import * as cluster from './lib/cluster.ts';
import * as on from './lib/steps.ts';

const { cli, unique } = cluster;

const hostile = `"'><img src=x onerror=alert(1)></script><b id=injected>${'W'.repeat(45)}`;
const crateFile = `${cluster.setting('LOOTWORKS_CONFIG')}/crates/hostile.yml`;

/** Each page's address, and whether the hostile text is on it. */
let pages: [string, boolean][];
let player: cluster.Player;

async function inspect(page: Page, where: string) {
  await page.evaluate(`for (const part of document.querySelectorAll('details')) part.open = true`);
  assert.equal(await page.locator('#injected, img[src=x]').count(), 0, where);
  assert.deepEqual(await page.locator('.problem > *').allTextContents(), [], where);
  const tooWide =
    await page.evaluate(`[document.documentElement, ...document.querySelectorAll('dialog, .card')]
    .filter((part) => part.scrollWidth > Math.min(part.clientWidth, ${page.viewportSize()?.width}))
    .map((part) => part.ariaLabel ?? part.tagName)`);
  assert.deepEqual(tooWide, [], `${where} scrolls sideways`);
  await page.evaluate(`globalThis.axe || (() => { ${axe.source} })(), null`);
  const violations = await page.evaluate(`axe
    .run({ preload: false, resultTypes: ['violations'], runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa'] })
    .then(({ violations }) => violations.map(({ id, nodes }) => id + ': ' + nodes[0].html))`);
  assert.deepEqual(violations, [], where);
}

describe('with hostile names', () => {
  before(async () => {
    const rewards = [{ id: 'prize', name: hostile, item: 'BREAD', weight: 1 }];
    await writeFile(crateFile, JSON.stringify({ name: hostile, rewardSlots: '10-12', rewards }));
    await cli('reload', 'crates');

    player = await cluster.newPlayer();
    const [shop, support] = await Promise.all([
      cluster.newStaff('shop'),
      cluster.newStaff('support'),
    ]);
    const item = { material: 'BOW', name: hostile };
    const order = unique(hostile);
    const request = { player: player.id, reason: hostile };
    await cluster.api(shop, 'orders', { ...request, id: order, lines: [item, { coins: 5 }] });
    await cluster.api(support, 'give', { ...request, lines: [{ command: hostile }] });
    await cli('coins', 'give', 999999999999, player.id, '--actor', hostile, '--reason', hostile);
    await cli('crate', 'give', 'launch', 1, player.id);
    await cli('crate', 'open', 'launch', player.id, '--realm', 'survival');
    const booster = { booster: 'scrap', multiplier: 2, duration: '1h', reason: hostile };
    await cluster.api(await cluster.newStaff('admin'), 'boosters', { ...booster, name: hostile });
    const caseId = await cluster.newCase(player, 'CANNOT_GIVE', hostile, item);
    pages = [
      ['', false],
      [`players/${player.id}`, true],
      [`orders/${encodeURIComponent(order)}`, true],
      [`trace/${encodeURIComponent(order)}`, true],
      [`search?q=${encodeURIComponent(hostile)}`, true],
      ['queue', true],
      [`cases/${encodeURIComponent(caseId)}`, true],
      ['compensation', false],
      ['economy', false],
      ['events', true],
      ['health', false],
    ];
  });

  after(async () => {
    await rm(crateFile);
    await cli('reload', 'crates');
  });

  for (const [screen, options] of [
    ['a phone in the dark', { ...phone, colorScheme: 'dark' }],
    ['a desktop in the light', {}],
  ] as const) {
    test(`on ${screen}, every page fits, is accessible, and keeps names as text`, async (t) => {
      const { page } = await on.openAs(t, 'admin', 'health', options);
      for (const [address, showsHostile] of pages) {
        await go(page, address);
        if (showsHostile) await on.sees(page.getByRole('main'), hostile);
        await inspect(page, address);
      }

      await go(page, `players/${player.id}`);
      await on.press(page, 'Give');
      await on.enter(page.getByRole('dialog'), { What: 'Command', 'Console command': hostile });
      await inspect(page, 'the form');
      await on.sees(await on.preview(page, { Reason: hostile }), hostile);
      await inspect(page, 'the preview');

      // The desk keeps the odds for a moment.
      const odds = async () => (await page.request.get('/v1/odds')).text();
      await cluster.eventually(async () => (await odds()).includes('injected'), true);
      await page.goto('/odds');
      await on.sees(page, hostile);
      await inspect(page, 'the odds');
    });
  }
});

test('the keyboard alone signs in, searches and gives', async (t) => {
  const [target, staff] = await Promise.all([cluster.newPlayer(), cluster.newStaff('support')]);
  const page = await on.openPage(t);
  const { keyboard } = page;
  const focused = (control: Locator) => control.and(page.locator(':focus'));
  async function tabTo(control: Locator) {
    await control.waitFor();
    for (let tabs = 0; (await focused(control).count()) === 0; tabs++) {
      assert.ok(tabs < 10, `Tab does not reach ${control}`);
      await keyboard.press('Tab');
    }
  }

  await page.goto('/');
  await focused(page.getByLabel('Token')).waitFor();
  await keyboard.insertText(staff.token);
  await keyboard.press('Enter');
  await settled(page);
  await keyboard.type(`/${target.name}\n`);
  await on.seesHeading(page, target.name);

  const give = on.buttonIn(page.getByRole('main'), 'Give');
  const dialog = page.getByRole('dialog');
  await tabTo(give);
  await keyboard.press('Enter');
  await dialog.waitFor();
  await keyboard.press('Escape');
  await focused(give).waitFor();
  await keyboard.press('Enter');
  await dialog.waitFor();
  await keyboard.press('ArrowDown');
  await keyboard.press('Tab');
  await keyboard.type('33');
  await tabTo(dialog.getByLabel('Reason'));
  await keyboard.type('a/b ticket\n');
  await on.sees(dialog, 'Reason: a/b ticket');

  // Enter that is held down must not confirm.
  await keyboard.press('Enter');
  await tabTo(on.buttonIn(dialog, 'Give'));
  assert.equal(await cluster.coinsOf(target), 0);
  await keyboard.press('Enter');
  await tabTo(on.buttonIn(dialog, 'Close'));
  await keyboard.press('Enter');
  await on.seesTile(page, 'Coins', '33');
  await focused(give).waitFor();
});
