// The first page: what needs attention now.
import { number } from './format.js';
import { loaded } from './loading.js';
import { get, may, me } from './session.js';
import { muted, pageHead, tile, tiles } from './widgets.js';

/**
 * @param {unknown[]} items
 * @param {string | null} next
 */
function howMany(items, next) {
  return `${number(items.length)}${next ? '+' : ''}`;
}

async function queueTiles() {
  /** @type {[Api['Cases'], Api['Approvals']]} */
  const [cases, approvals] = await Promise.all([get('cases'), get('approvals')]);
  return [
    ['Open cases', howMany(cases.cases, cases.next), '#/queue'],
    ['Waiting for approval', howMany(approvals.approvals, approvals.next), '#/queue'],
  ];
}

async function eventTiles() {
  /** @type {Api['Events']} */
  const { boosters, crates } = await get('events');
  return [
    ['Boosters', number(boosters.length), '#/events'],
    ['Paused crates', number(crates.filter((crate) => crate.paused).length), '#/events'],
  ];
}

async function healthTiles() {
  /** @type {Api['Health']} */
  const { healthy, workers } = await get('health');
  const ready = workers.filter((worker) => worker.ready > 0);
  return [
    ['Cluster', healthy ? 'Healthy' : 'Needs attention', '#/health'],
    ['Workers ready', `${ready.length} of ${workers.length}`, '#/health'],
  ];
}

export function overviewPage() {
  const groups = [...(may('support') ? [queueTiles] : []), eventTiles, healthTiles];
  // The health checks are too much work to repeat for every tab that is left open here.
  return [
    pageHead(
      `Hello, ${me().name}`,
      muted('Search for a player, an order, a request, a case or an item’s serial.'),
    ),
    ...groups.map((read) =>
      loaded(read, (rows) => tiles(rows.map(([a = '', b = '', href]) => tile(a, b, href))), {
        live: read !== healthTiles,
      }),
    ),
  ];
}
