// What the search box found. A single exact hit opens at once.
import { path } from './api.js';
import { time, words } from './format.js';
import { loaded } from './loading.js';
import { get, may } from './session.js';
import * as ui from './widgets.js';

/** @typedef {Api['Hits']['hits'][number]} Hit */

/** @param {Hit} hit */
function addressOf({ kind, id }) {
  if (kind === 'player') return path`#/players/${id}`;
  if (kind === 'order') return path`#/orders/${id}`;
  return kind === 'case' && may('support') ? path`#/cases/${id}` : path`#/trace/${id}`;
}

/**
 * @param {Hit} hit
 * @param {string} text
 */
function isExact(hit, text) {
  const bare = (/** @type {string} */ id) => id.toLowerCase().replaceAll('-', '');
  const named = hit.kind === 'player' && hit.name?.toLowerCase() === text.toLowerCase();
  return named || bare(hit.id) === bare(text);
}

/** @param {Hit} hit */
function hitEntry(hit) {
  const isPlayer = hit.kind === 'player';
  return ui.entry(
    [
      ui.link(addressOf(hit), (isPlayer && hit.name) || ui.code(hit.id)),
      hit.sentence && ui.muted(hit.sentence),
      ui.meta(isPlayer ? ui.code(hit.id) : ui.playerLink(hit), time(hit.at)),
    ],
    ui.badge(words(hit.kind)),
  );
}

/** @param {Route} route */
export function searchPage({ query }) {
  const text = query.get('q') ?? '';
  const hint = 'Type a name or its first three letters, a UUID, or a whole id or serial.';
  if (!text) return ui.pageHead('Search', ui.muted(hint));

  /** @param {Api['Hits']} answer */
  function draw({ hits }) {
    const [only, ...others] = hits.filter((hit) => isExact(hit, text));
    if (only && others.length === 0) location.replace(addressOf(only));
    return ui.card('Results', ui.entries(hits.map(hitEntry), `Nothing was found. ${hint}`));
  }
  return [ui.pageHead(`Search for “${text}”`), loaded(() => get('search', { q: text }), draw)];
}
