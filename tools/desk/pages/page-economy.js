// The economy: sources and sinks, top earners and balances, odds, and players who stand out.
/** @import { Values } from './forms.js' */
import { queryString } from './api.js';
import { flowChart, oddsStrip } from './charts.js';
import { el, fill } from './dom.js';
import { count, moment, number, percent, signed, words } from './format.js';
import { field, fieldRow, realmField, select, valuesOf } from './forms.js';
import { loaded } from './loading.js';
import { keepFilters } from './routes.js';
import { get } from './session.js';
import * as ui from './widgets.js';

/** @typedef {Api['Economy']['currencies'][number]} Currency */

const DAY_MS = 24 * 3600_000;

const periods = [
  ['1', 'Last 24 hours'],
  ['7', 'Last 7 days'],
  ['30', 'Last 30 days'],
  ['90', 'Last 90 days'],
  ['180', 'Last 180 days'],
];

/** @type {Record<Api['Outliers']['players'][number]['kind'], string>} */
const outlierKinds = {
  earning_rate: 'Earning rate',
  luck: 'Luck',
  transfer_ring: 'Ring of transfers',
  repeated_serial: 'Repeated serial',
};

/** @type {ui.Column<{in: number, out: number}>[]} */
const flowColumns = [
  { title: 'In', numeric: true, cell: (row) => number(row.in) },
  { title: 'Out', numeric: true, cell: (row) => number(row.out) },
];

/**
 * "keys/vote@skyblock" becomes "Keys: vote in skyblock".
 * @param {string} name
 */
function currencyName(name) {
  return words(name.replace('/', ': ').replace('@', ' in '));
}

/** @param {Currency} currency */
function currencyDetails(currency) {
  const moved = currency.series.filter((point) => point.in || point.out);
  const byTime = ui.table(moved, [{ title: 'From', cell: ({ at }) => moment(at) }, ...flowColumns]);
  const byReason = ui.table(currency.reasons, [
    { title: 'Reason', cell: ({ reason }) => reason },
    ...flowColumns,
  ]);
  const earners = ui.table(
    currency.top_earners,
    [
      { title: 'Player', cell: ui.playerLink },
      { title: 'Earned', numeric: true, cell: ({ earned }) => number(earned) },
      { title: 'By play', numeric: true, cell: ({ by_play }) => number(by_play) },
    ],
    'Nobody earned any.',
  );
  return [
    ui.tiles(
      ui.tile('Came in', number(currency.in)),
      ui.tile('Went out', number(currency.out)),
      ui.tile('Net', signed(currency.in - currency.out)),
    ),
    flowChart(currencyName(currency.name), currency.series),
    ui.disclosure('The chart’s figures', byTime),
    ui.columns(
      el('div', {}, el('h3', {}, 'By reason'), byReason),
      el('div', {}, el('h3', {}, 'Top earners'), earners),
    ),
  ];
}

/**
 * @param {Api['Economy']} economy
 * @param {Values} filters Gets the chosen currency.
 */
function flowsCard({ currencies }, filters) {
  const options = currencies.map(({ name }) => [name, currencyName(name)]);
  const choice = select('currency', options, filters.currency);
  const details = el('div', { class: 'stack' });
  function draw() {
    const currency = currencies[choice.selectedIndex];
    fill(details, currency ? currencyDetails(currency) : ui.empty('Nothing moved.'));
  }
  choice.addEventListener('change', () => {
    keepFilters(Object.assign(filters, { currency: choice.value }));
    draw();
  });
  choice.ariaLabel = 'Currency';
  draw();
  return ui.card('Sources and sinks', details, currencies.length > 0 && choice);
}

/** @param {Api['Economy']['odds'][number]} dice */
function diceDetails({ worker, purpose, throws, implausible, outcomes }) {
  const summary = [
    `${words(worker)}: ${purpose}, ${count(throws, 'roll')} `,
    implausible ? ui.badge('Implausible', 'bad') : ui.badge('Plausible', 'good'),
  ];
  const figures = ui.table(outcomes, [
    { title: 'Outcome', cell: (row) => [row.label, row.implausible && ui.badge('Off', 'bad')] },
    { title: 'Hits', numeric: true, cell: ({ hits }) => number(hits) },
    { title: 'Published', numeric: true, cell: ({ published }) => percent(published) },
    { title: 'Observed', numeric: true, cell: ({ observed }) => percent(observed) },
    { title: 'Fair range', numeric: true, cell: (it) => `${percent(it.low)}–${percent(it.high)}` },
    { title: 'Chart', cell: oddsStrip },
  ]);
  return ui.disclosure(summary, figures, implausible);
}

/** @param {Api['Economy']} economy */
function oddsCard({ odds }) {
  const sorted = odds.toSorted((a, b) => +b.implausible - +a.implausible || b.throws - a.throws);
  return ui.card('Observed against published odds', [
    odds.length > 0
      ? ui.muted('The dot is what was observed. Fair dice stay in the band 95 times in 100.')
      : ui.empty('Nothing was rolled.'),
    ...sorted.map(diceDetails),
  ]);
}

/** @param {Api['Outliers']} outliers */
function drawOutliers({ players }) {
  const items = players.map((found) =>
    ui.entry(
      [
        ui.playerLink(found),
        el('p', {}, found.why),
        ui.meta(
          found.others.length > 0 && ['With:', ...found.others.map(ui.playerLink)],
          found.trace && ui.traceLink(found.trace, 'Trace'),
        ),
      ],
      ui.badge(outlierKinds[found.kind], 'warn'),
    ),
  );
  return ui.entries(items, 'Nobody stands out in this period.');
}

/** @param {Api['Balances']} balances */
function drawBalances({ ledgers }) {
  const lists = ledgers.map(({ ledger, problem, top }) => {
    const ranks = ui.table(
      top ?? [],
      [
        { title: 'Player', cell: ui.playerLink },
        top?.some(({ realm }) => realm) && { title: 'Realm', cell: ({ realm }) => realm },
        { title: 'Balance', numeric: true, cell: ({ amount }) => number(amount) },
      ],
      problem ?? 'Nobody has any.',
    );
    return el('div', {}, el('h3', {}, words(ledger)), ranks);
  });
  return ui.columns(lists);
}

/** @param {Values} filters */
function figures(filters) {
  const { days, realm } = filters;
  const period = { from: new Date(Date.now() - Number(days) * DAY_MS).toJSON(), realm };
  const csv = `v1/exports/audit.csv${queryString(period)}`;
  return [
    loaded(
      () => get('economy', period),
      (/** @type {Api['Economy']} */ economy) => [flowsCard(economy, filters), oddsCard(economy)],
    ),
    ui.card(
      'Players who stand out',
      loaded(() => get('economy/outliers', period), drawOutliers),
    ),
    ui.card(
      'Top balances now',
      loaded(() => get('economy/balances', { realm }), drawBalances),
    ),
    el(
      'p',
      {},
      el('a', { href: csv, download: 'audit.csv' }, 'Download this period’s audit log as CSV'),
    ),
  ];
}

/** @param {Route} route */
export function economyPage({ query }) {
  const days = periods.find(([value]) => value === query.get('days'))?.[0] ?? '7';
  /** @type {Values} */
  const filters = { ...Object.fromEntries(query), days };
  const results = el('div', { class: 'stack' }, figures(filters));
  const controls = fieldRow(field('Period', select('days', periods, days)));
  controls.addEventListener('change', () => {
    keepFilters(Object.assign(filters, { realm: undefined }, valuesOf(controls)));
    fill(results, figures(filters));
  });
  get('events').then(
    (/** @type {Api['Events']} */ { realms }) =>
      controls.append(realmField(realms, 'All', filters.realm) || ''),
    // The figures come from the audit log, and can be read while the workers are down.
    () => {},
  );
  return [ui.pageHead('Economy', null, controls), results];
}
