// A player: holdings, debts, waiting deliveries, cases and timeline, with give, take and undo.
/** @import { Values } from './forms.js' */
import { path } from './api.js';
import { openChange, undoButton } from './change.js';
import { button, el, fill } from './dom.js';
import { number, time, utc, words, zone } from './format.js';
import { field, fieldRow, form, input, realmField, select } from './forms.js';
import { linesEditor, numberField } from './lines.js';
import { loaded, paged } from './loading.js';
import { caseEntry } from './page-case.js';
import { keepFilters } from './routes.js';
import { get, may } from './session.js';
import { timeline } from './timeline.js';
import * as ui from './widgets.js';

/** @typedef {Api['Player']} Player */
/** @typedef {Player['holdings'][number]} Balance */

const takeable = ['coins', 'fragments', 'keys'];

const topics = [
  ['', 'Everything'],
  ['crates', 'Crates and keys'],
  ['enchant', 'Coins and enchanting'],
  ['fragments', 'Fragments'],
  ['workshop', 'Scrap and repair'],
  ['skills', 'Skills'],
  ['boss', 'Bosses'],
  ['mailbox', 'Deliveries and cases'],
];

/** @param {Balance} balance */
function balanceName({ ledger, id }) {
  return id ? `${words(ledger)}: ${id}` : words(ledger);
}

/**
 * The crates and realms to choose from. A player's page still opens while they cannot be read.
 * @returns {Promise<Api['Events']>}
 */
function readChoices() {
  return get('events').catch(() => ({ boosters: [], crates: [], realms: [] }));
}

/**
 * @param {Player} player
 * @param {Api['Events']} known
 */
function openGive(player, known) {
  const lines = linesEditor(known);
  openChange(`Give to ${player.name ?? player.player}`, {
    verb: 'Give',
    endpoint: 'give',
    fields: [
      lines.element,
      realmField(known.realms, 'Wherever the player is', player.online?.realm),
    ],
    body: (values) => ({ player: player.player, ...lines.body(values, ['realm']) }),
  });
}

/**
 * @param {Player} player
 * @param {Balance[]} balances
 */
function openTake(player, balances) {
  const options = balances.map((balance, index) => {
    const where = balance.realm ? ` in ${balance.realm}` : '';
    return [String(index), `${balanceName(balance)}${where} (has ${number(balance.amount)})`];
  });
  openChange(`Take from ${player.name ?? player.player}`, {
    verb: 'Take',
    endpoint: 'take',
    fields: fieldRow(
      field('Balance', select('balance', options)),
      numberField('Amount', 'amount', { min: 0.001, step: 'any' }),
    ),
    body: (values) => {
      const { ledger, id, realm } = balances[Number(values.balance)] ?? {};
      const amount = Number(values.amount);
      return { player: player.player, ledger, crate: id ?? undefined, realm, amount };
    },
  });
}

/**
 * @param {Player} player
 * @param {Promise<Api['Events']>} choices
 */
function head(player, choices) {
  const { online } = player;
  const balances = player.holdings.filter((it) => takeable.includes(it.ledger) && it.amount > 0);
  const presence = online
    ? ui.badge(`On ${online.server}${online.realm ? ` in ${online.realm}` : ''}`, 'good')
    : ui.badge('Offline');
  return ui.pageHead(
    player.name ?? 'A player with no known name',
    ui.meta(presence, ui.code(player.player)),
    may('support') && [
      button('Give', async () => openGive(player, await choices), { class: 'primary' }),
      balances.length > 0 && button('Take', () => openTake(player, balances)),
    ],
  );
}

/** @param {Balance[]} balances */
function balancesByRealm(balances) {
  const realms = [...new Set(balances.map(({ realm }) => realm ?? ''))].sort();
  const groups = realms.map((realm) => {
    const own = balances.filter((balance) => (balance.realm ?? '') === realm);
    const title = realm ? `In ${realm}` : 'In all realms';
    return el(
      'div',
      { role: 'group', 'aria-label': title },
      realms.some(Boolean) && el('h3', {}, title),
      ui.tiles(own.map((balance) => ui.tile(balanceName(balance), number(balance.amount)))),
    );
  });
  return el('div', { class: 'realms' }, groups);
}

/** @param {Player['deliveries'][number]} delivery */
function deliveryEntry(delivery) {
  const facts = ui.meta(
    time(delivery.since),
    delivery.realm && `for ${delivery.realm}`,
    delivery.reason && words(delivery.reason),
    ui.traceLink(delivery.id, 'Trace'),
  );
  return ui.entry([el('p', {}, delivery.goods.join(', ')), facts], ui.stateBadge(delivery.state));
}

/**
 * @param {Player} player
 * @param {Promise<Api['Events']>} choices
 */
function standing(player, choices) {
  const { holdings, debts, deliveries, cases } = player;
  const waiting = ui.entries(deliveries.map(deliveryEntry), 'Nothing waits for this player.');
  return [
    head(player, choices),
    ...player.problems.map((problem) => ui.notice('warn', problem)),
    ui.card('Holdings', holdings.length > 0 ? balancesByRealm(holdings) : ui.empty('Nothing yet.')),
    debts.length > 0 &&
      ui.card('Debts', [
        ui.muted('Whatever one of these balances gains pays its debt first.'),
        balancesByRealm(debts),
      ]),
    cases.length > 0 && ui.card('Open cases', ui.entries(cases.map(caseEntry), '')),
    ui.card(
      'Waiting deliveries',
      deliveries.length > 5 ? ui.disclosure(`${deliveries.length} deliveries`, waiting) : waiting,
    ),
  ];
}

/**
 * @param {string} player
 * @param {Values} filters
 */
function history(player, filters) {
  const query = { ...filters, from: utc(filters.from), to: utc(filters.to) };
  /** @type {(cursor?: string) => Promise<Api['Timeline']>} */
  const read = (cursor) => get(path`players/${player}/timeline`, { ...query, cursor });
  /** @param {Api['Event']} event */
  function undo(event) {
    const target = may('support') && event.undo;
    return target && undoButton(target, event.sentence, player);
  }
  return paged(
    read,
    (pages) => {
      const events = pages.flatMap((page) => page.events);
      const ifEmpty = pages.at(-1)?.next ? 'Nothing matches so far.' : 'Nothing matches.';
      return timeline(events, ifEmpty, undo);
    },
    'Show older',
  );
}

/**
 * @param {Api['Events']} known
 * @param {Values} filters
 * @param {(filters: Values) => void} apply
 */
function filterForm(known, { worker, realm, crate, item, actor, from, to }, apply) {
  const fields = fieldRow(
    field('About', select('worker', topics, worker)),
    realmField(known.realms, 'All', realm),
    field('Crate', input('crate', { value: crate }), {
      suggestions: known.crates.map(({ id }) => id),
    }),
    field('Item', input('item', { value: item, placeholder: 'Part of its name' })),
    field('Actor', input('actor', { value: actor })),
    field('From', input('from', { type: 'datetime-local', value: from })),
    field('To', input('to', { type: 'datetime-local', value: to })),
  );
  const clear = button('Clear', () => {
    for (const control of fields.querySelectorAll('input')) control.value = '';
    for (const control of fields.querySelectorAll('select')) control.value = '';
    apply({});
  });
  return form('Filter', fields, apply, clear);
}

/**
 * @param {string} player
 * @param {Promise<Api['Events']>} choices
 * @param {Values} filters
 */
function timelineCard(player, choices, filters) {
  const results = el('div', {}, history(player, filters));
  /** @param {Values} values */
  function apply(values) {
    keepFilters(values);
    fill(results, history(player, values));
  }
  const controls = ui.disclosure('Filters', null, Object.keys(filters).length > 0);
  choices.then((known) => controls.append(filterForm(known, filters, apply)));
  return ui.card('Timeline', [controls, results], ui.meta(`Times are in ${zone}`));
}

/** @param {Route} route */
export function playerPage({ id, query }) {
  const choices = readChoices();
  const filters = Object.fromEntries(query);
  const below = el('div');
  /** @param {Player} player */
  function draw(player) {
    if (!below.firstChild) fill(below, timelineCard(player.player, choices, filters));
    return standing(player, choices);
  }
  return [loaded(() => get(path`players/${id}`), draw, { live: true }), below];
}
