// Events: boosters to start and end, crates to pause, and the stock of limited rewards.
import { path } from './api.js';
import { openChange } from './change.js';
import { meter } from './charts.js';
import { button, el } from './dom.js';
import { moment, number, uncoloured, utc, zone } from './format.js';
import { field, fieldRow, input, realmField, select } from './forms.js';
import { boosterFields, boostTargets } from './lines.js';
import { loaded } from './loading.js';
import { get, may } from './session.js';
import * as ui from './widgets.js';

/** @typedef {Api['Events']['crates'][number]} Crate */

/**
 * A button for a change that needs nothing but a reason.
 * @param {string} verb
 * @param {string} what
 * @param {string} endpoint
 */
function eventButton(verb, what, endpoint) {
  const title = `${verb} ${what}`;
  const open = () => openChange(title, { verb, endpoint });
  return may('runEvents') && button(verb, open, { 'aria-label': title });
}

/** @param {Api['Events']} events */
function openStartBooster({ crates, realms }) {
  const crateOptions = [['', 'All'], ...crates.map(({ id }) => [id, id])];
  openChange('Start a booster', {
    verb: 'Start',
    endpoint: 'boosters',
    fields: [
      fieldRow(boosterFields()),
      fieldRow(
        field('Player', input('player', { placeholder: 'Everyone' })),
        realmField(realms, 'All'),
        field('Crate', select('crate', crateOptions), { hint: 'For rare rewards.' }),
      ),
      fieldRow(
        field('Name', input('name', { placeholder: 'Optional' }), { hint: 'Players see it.' }),
        field('Starts', input('starts', { type: 'datetime-local' }), {
          hint: `In ${zone}. By default now.`,
        }),
      ),
    ],
    body: (values) => ({
      ...values,
      multiplier: Number(values.multiplier),
      starts: utc(values.starts),
    }),
  });
}

/** @param {Api['Events']['boosters'][number]} booster */
function boosterEntry(booster) {
  const effect = `${boostTargets[booster.booster]} ×${number(booster.multiplier)}`;
  const name = booster.name && uncoloured(booster.name);
  const facts = ui.meta(
    ui.stateBadge(Date.parse(booster.starts_at) > Date.now() ? 'scheduled' : 'running'),
    `${moment(booster.starts_at)} to ${moment(booster.ends_at)}`,
    booster.realm && `in ${booster.realm}`,
    booster.crate && `crate ${booster.crate}`,
  );
  return ui.entry(
    [el('p', { class: 'lead' }, name ? `${name}: ${effect}` : effect), facts],
    eventButton('End', name || effect, path`boosters/${booster.id}/end`),
  );
}

/** @param {Crate['stock']} stock */
function stockTable(stock) {
  return ui.table(stock, [
    { title: 'Limited reward', cell: ({ reward }) => reward },
    { title: 'Stock', cell: ({ left, limit }) => meter(left / limit) },
    { title: 'Left', numeric: true, cell: (it) => `${number(it.left)} of ${number(it.limit)}` },
  ]);
}

/** @param {Crate} crate */
function crateEntry(crate) {
  const name = uncoloured(crate.name) || crate.id;
  const facts = ui.meta(
    crate.paused && ui.stateBadge('paused'),
    crate.closed && ui.stateBadge('closed'),
    !crate.paused && !crate.closed && ui.stateBadge('open'),
    name !== crate.id && ui.code(crate.id),
    crate.opens_at && `opens ${moment(crate.opens_at)}`,
    crate.closes_at && `closes ${moment(crate.closes_at)}`,
  );
  return ui.entry(
    [el('p', { class: 'lead' }, name), facts, crate.stock.length > 0 && stockTable(crate.stock)],
    crate.paused
      ? eventButton('Resume', name, path`crates/${crate.id}/resume`)
      : eventButton('Pause', name, path`crates/${crate.id}/pause`),
  );
}

/** @param {Api['Events']} events */
function draw(events) {
  const start = button('Start a booster', () => openStartBooster(events), { class: 'primary' });
  const boosters = ui.entries(events.boosters.map(boosterEntry), 'No booster is running.');
  return [
    events.problem && ui.notice('warn', `Some boosters may be missing. ${events.problem}`),
    ui.card('Boosters', boosters, may('runEvents') && start),
    ui.card('Crates', ui.entries(events.crates.map(crateEntry), 'The config has no crates.')),
  ];
}

export function eventsPage() {
  return [ui.pageHead('Events'), loaded(() => get('events'), draw, { live: true })];
}
