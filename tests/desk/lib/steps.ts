// What the tests do on a page, in the words that a member of staff would use.
import assert from 'node:assert/strict';
import { after, type TestContext } from 'node:test';
import type { BrowserContextOptions, Locator, Page } from 'playwright-core';
import { browser, newVisit, signIn } from './browser.ts';
import { newStaff, type Role, setting } from './cluster.ts';

after(() => browser.close());

type Options = BrowserContextOptions & { mayFail?: RegExp };

/** The test fails on any console error, except for a failed request that `mayFail` matches. */
export async function openPage(t: TestContext, { mayFail, ...options }: Options = {}) {
  const { page, faults, failedRequests } = await newVisit(options);
  t.after(async () => {
    if (!('passed' in t && t.passed)) {
      const name = t.name.replaceAll(/\W+/g, '-');
      await page.screenshot({ path: `${setting('LOOTWORKS_LOCAL_DIR')}/log/${name}.png` });
    }
    const found = [...faults, ...failedRequests.filter((line) => !mayFail?.test(line))];
    await page.context().close();
    assert.deepEqual(found, []);
  });
  return page;
}

export async function openAs(t: TestContext, role: Role, address = '', options: Options = {}) {
  const [staff, page] = await Promise.all([newStaff(role), openPage(t, options)]);
  await signIn(page, staff, address);
  return { page, staff };
}

export function buttonIn(place: Page | Locator, name: string | RegExp) {
  return place.getByRole('button', { name, exact: true });
}

export function press(place: Page | Locator, name: string | RegExp) {
  return buttonIn(place, name).click();
}

export function sees(place: Page | Locator, text: string | RegExp) {
  return place.getByText(text).filter({ visible: true }).first().waitFor();
}

export function card(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

export function entry(place: Page | Locator, hasText: string | RegExp) {
  return place.getByRole('listitem').filter({ hasText }).first();
}

/** Waits until a tile, such as a balance, shows this value. */
export function seesTile(place: Page | Locator, label: string, value: string) {
  return place.locator('.tile', { hasText: new RegExp(`^${label} ${value}$`) }).waitFor();
}

/** Fills in fields by their labels. Of several with one label, it takes the last. */
export async function enter(place: Page | Locator, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) {
    const control = place.getByLabel(label, { exact: true }).last();
    const isSelect = await control.evaluate((element) => element.tagName === 'SELECT');
    await (isSelect ? control.selectOption(value) : control.fill(value));
  }
}

/** Fills in the open dialog, and asks for the preview. */
export async function preview(page: Page, fields: Record<string, string> = {}) {
  const dialog = page.getByRole('dialog');
  await enter(dialog, { Reason: 'ticket 4182', ...fields });
  await press(dialog, 'Preview');
  await buttonIn(dialog, 'Back').waitFor();
  return dialog;
}

export async function confirm(dialog: Locator, verb: string, outcome: string | RegExp = 'Done.') {
  await press(dialog, verb);
  await sees(dialog, outcome);
  await press(dialog, 'Close');
}

export async function search(page: Page, text: string) {
  await page.getByRole('searchbox').fill(text);
  await page.getByRole('searchbox').press('Enter');
}

export function seesHeading(page: Page, name: string) {
  return page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
}
