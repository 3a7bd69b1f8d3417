// Opens the desk in Chromium. A visit records whatever no page may ever do.
import { type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { deskUrl, PATIENCE_MS, type Staff, setting } from './cluster.ts';

export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

export const browser = await chromium.launch({
  executablePath: setting('LW_CHROMIUM'),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
});

export type Visit = { page: Page; faults: string[]; failedRequests: string[] };

export async function newVisit(options: BrowserContextOptions = {}): Promise<Visit> {
  // A zone far from UTC shows any time that is sent without being converted.
  const context = await browser.newContext({
    baseURL: deskUrl,
    locale: 'en-GB',
    timezoneId: 'Asia/Kolkata',
    viewport: { width: 1100, height: 800 },
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const visit: Visit = { page, faults: [], failedRequests: [] };
  await context.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => console.error(event.violatedDirective))`,
  );
  page.on('pageerror', (error) => visit.faults.push(String(error)));
  page.on('dialog', (dialog) => {
    visit.faults.push(`A script opened a dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  page.on('request', (request) => {
    if (!request.url().startsWith(deskUrl)) visit.faults.push(`Asked for ${request.url()}`);
  });
  page.on('console', (message) => {
    if (message.type() !== 'error') return;
    const line = `${message.location().url} ${message.text()}`;
    // That is how a page learns that nobody is signed in.
    if (/\/v1\/session .* 401/.test(line)) return;
    (line.includes('Failed to load resource') ? visit.failedRequests : visit.faults).push(line);
  });
  return visit;
}

export async function enterToken(page: Page, token: string) {
  await page.getByLabel('Token').fill(token);
  await page.getByLabel('Token').press('Enter');
}

export async function signIn(page: Page, staff: Staff, address: string) {
  await page.goto(`/#/${address}`);
  await enterToken(page, staff.token);
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}

/** Waits until every part of the page has loaded. */
export async function settled(page: Page) {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await page.locator('.loading').first().waitFor({ state: 'detached' });
}

/** Follows a link, so that the heading of the page before is gone when it returns. */
export async function go(page: Page, address: string) {
  await page.evaluate(`history.replaceState(null, '', '#')`);
  await page.evaluate(`new Promise((resolve) => {
    addEventListener('hashchange', () => resolve(), { once: true });
    location.hash = ${JSON.stringify(`#/${address}`)};
  })`);
  await settled(page);
}
