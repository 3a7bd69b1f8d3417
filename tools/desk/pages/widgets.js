// The parts that pages are made of.
/** @import { Child } from './dom.js' */
import { path } from './api.js';
import { el } from './dom.js';
import { words } from './format.js';

/** @typedef {'good' | 'warn' | 'bad' | 'info' | 'plain'} Tone */

/** @type {Record<string, Tone>} */
const toneOfState = {
  ok: 'good',
  paid: 'good',
  done: 'good',
  open: 'good',
  running: 'good',
  paying: 'info',
  refunding: 'info',
  held: 'info',
  scheduled: 'info',
  pending: 'warn',
  waiting: 'warn',
  warning: 'warn',
  paused: 'warn',
  case: 'bad',
  in_doubt: 'bad',
  problem: 'bad',
  failed: 'bad',
  disputed: 'bad',
};

/**
 * @param {string} text
 * @param {Tone} tone
 */
export function badge(text, tone = 'plain') {
  return el('span', { class: `badge ${tone}` }, text);
}

/** @param {string} state */
export function stateBadge(state) {
  return badge(state === 'ok' ? 'OK' : words(state), toneOfState[state]);
}

/**
 * @param {Tone} tone
 * @param {Child[]} children
 */
export function notice(tone, ...children) {
  return el('div', { class: `notice ${tone}`, role: tone === 'bad' && 'alert' }, ...children);
}

/**
 * @param {unknown} error
 * @param {Child[]} more
 */
export function failure(error, ...more) {
  const message = error instanceof Error ? error.message : String(error);
  return notice('bad', el('span', {}, message), ...more);
}

/** @param {string} text */
export function empty(text) {
  return el('p', { class: 'empty' }, text);
}

/** @param {Child[]} children */
export function muted(...children) {
  return el('p', { class: 'muted' }, ...children);
}

/**
 * Small facts in a line.
 * @param {Child[]} parts
 */
export function meta(...parts) {
  const shown = parts.flat().filter(Boolean);
  const spans = shown.map((part) => el('span', {}, part));
  return spans.length > 0 && el('div', { class: 'meta' }, spans);
}

/** @param {string} text */
export function code(text) {
  return el('code', {}, text);
}

/**
 * @param {string} href
 * @param {Child[]} children
 */
export function link(href, ...children) {
  return el('a', { href }, ...children);
}

/** @param {{player?: string | null, name?: string | null}} who */
export function playerLink({ player, name }) {
  const id = player ?? name;
  return id ? link(path`#/players/${id}`, name || code(id)) : null;
}

/**
 * @param {string} id
 * @param {string} [label]
 */
export function traceLink(id, label) {
  return link(path`#/trace/${id}`, label ?? code(id));
}

/**
 * The head of a page. It also names the browser's tab.
 * @param {string} title
 * @param {Child} [subtitle]
 * @param {Child} [actions]
 */
export function pageHead(title, subtitle, actions) {
  document.title = `${title} · Lootworks desk`;
  return el(
    'div',
    { class: 'head' },
    el('div', {}, el('h1', {}, title), subtitle),
    el('div', { class: 'buttons' }, actions),
  );
}

/**
 * @param {string} title
 * @param {Child} content
 * @param {Child} [actions]
 */
export function card(title, content, actions) {
  const head = el('div', { class: 'head' }, el('h2', {}, title), actions);
  return el('section', { class: 'card', 'aria-label': title }, head, content);
}

/** @param {Child[]} children Side by side where there is room. */
export function columns(...children) {
  return el('div', { class: 'columns' }, ...children);
}

/**
 * A large figure with its label.
 * @param {string} label
 * @param {string} value
 * @param {string} [href]
 */
export function tile(label, value, href) {
  const parts = [el('span', { class: 'muted' }, label), ' ', el('strong', {}, value)];
  return el(href ? 'a' : 'div', { class: 'tile', href }, parts);
}

/** @param {Child[]} children */
export function tiles(...children) {
  return el('div', { class: 'tiles' }, ...children);
}

/** @param {string[]} texts */
export function bullets(texts) {
  const items = texts.map((text) => el('li', {}, text));
  return items.length > 0 && el('ul', {}, items);
}

/**
 * One entry of a list, with its buttons beside it.
 * @param {Child} content
 * @param {Child} [actions]
 */
export function entry(content, actions) {
  return el('li', {}, el('div', {}, content), el('div', { class: 'buttons' }, actions));
}

/**
 * @param {HTMLElement[]} items
 * @param {string} ifEmpty
 */
export function entries(items, ifEmpty) {
  return items.length > 0 ? el('ul', { class: 'entries' }, items) : empty(ifEmpty);
}

/**
 * @template Row
 * @typedef {{title: string, cell: (row: Row) => Child, numeric?: boolean}} Column
 */

/**
 * The first column names its row. On a phone, a table of over three columns is shown as a list.
 * @template Row
 * @param {Row[]} rows
 * @param {(Column<Row> | false)[]} wanted
 * @param {string} ifEmpty
 */
export function table(rows, wanted, ifEmpty = 'Nothing.') {
  if (rows.length === 0) return empty(ifEmpty);
  const shown = wanted.filter((column) => column !== false);
  const headings = shown.map(({ title, numeric }) =>
    el('th', { scope: 'col', class: numeric && 'numeric' }, title),
  );
  const body = rows.map((row) => {
    const cells = shown.map(({ title, cell, numeric }, index) =>
      index === 0
        ? el('th', { scope: 'row' }, cell(row))
        : el('td', { class: numeric && 'numeric', 'data-title': title }, cell(row)),
    );
    return el('tr', {}, cells);
  });
  return el(
    'table',
    { class: shown.length > 3 && 'wide' },
    el('thead', {}, el('tr', {}, headings)),
    el('tbody', {}, body),
  );
}

/**
 * @param {Child} summary
 * @param {Child} content
 * @param {boolean} open
 */
export function disclosure(summary, content, open = false) {
  return el('details', { open }, el('summary', {}, summary), content);
}
