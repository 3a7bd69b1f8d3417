// A case: its cause, goods and evidence, the suggested outcome, and the form that closes it.
import { path } from './api.js';
import { openChange } from './change.js';
import { button, el } from './dom.js';
import { time } from './format.js';
import { field, input } from './forms.js';
import { loaded } from './loading.js';
import { orNull, readTrace, traceCards } from './page-trace.js';
import { get, may } from './session.js';
import { timeline } from './timeline.js';
import * as ui from './widgets.js';

const resolutions = {
  pay: { label: 'Pay', meaning: 'The player never got it, so give it now.' },
  received: { label: 'Mark as received', meaning: 'The player has it, so give nothing.' },
  discard: { label: 'Discard', meaning: 'Nothing is owed, so give nothing.' },
};

/** @param {Api['Case']} item */
function facts(item) {
  return ui.meta(
    ui.playerLink(item) ?? ui.code(item.subject),
    item.realm && `in ${item.realm}`,
    item.server && `on ${item.server}`,
    time(item.opened_at),
    ui.code(item.cause.code),
  );
}

/** @param {Api['Case']} item */
function suggestionBadge({ suggestion: { resolution } }) {
  return resolution
    ? ui.badge(`Suggested: ${resolutions[resolution].label}`, 'info')
    : ui.badge('Needs a look', 'warn');
}

/** @param {Api['Case']} item */
export function caseEntry(item) {
  const address = may('support') ? path`#/cases/${item.id}` : path`#/trace/${item.id}`;
  const title = ui.link(address, item.cause.message || item.cause.code);
  return ui.entry([title, facts(item)], suggestionBadge(item));
}

/** @param {Api['Case']} item */
function openResolve(item) {
  const choices = Object.entries(resolutions).map(([value, { label, meaning }]) => {
    const checked = value === item.suggestion.resolution;
    return el(
      'label',
      { class: 'choice' },
      input('resolution', { type: 'radio', required: true, value, checked }),
      el('span', {}, el('strong', {}, label), checked && ' (suggested)', ui.muted(meaning)),
    );
  });
  openChange('Resolve the case', {
    verb: 'Resolve',
    endpoint: path`cases/${item.id}/resolve`,
    fields: [
      el('fieldset', { class: 'stack', 'aria-label': 'Outcome' }, choices),
      !item.player && field('Player', input('player'), { hint: 'Whom to pay, if you pay.' }),
    ],
  });
}

/** @param {Api['CaseDetails']} details */
function drawCase({ case: item, goods, evidence }) {
  const resolve = button('Resolve', () => openResolve(item), { class: 'primary' });
  return [
    ui.pageHead('Case', ui.meta(ui.badge('Open', 'warn'), ui.code(item.id)), resolve),
    ui.columns(
      ui.card('Cause', [el('p', {}, item.cause.message), facts(item)]),
      ui.card('Suggested outcome', el('p', {}, item.suggestion.why), suggestionBadge(item)),
    ),
    goods.length > 0 && ui.card('Goods', ui.bullets(goods)),
    ui.card('Evidence', timeline(evidence, 'The audit log has nothing about this case.')),
  ];
}

/** @param {Route} route */
export function casePage({ id }) {
  async function read() {
    /** @type {Api['CaseDetails'] | null} */
    const open = await orNull(get(path`cases/${id}`));
    return open ?? readTrace(id);
  }
  /** @param {Api['CaseDetails'] | Api['Trace']} answer */
  function draw(answer) {
    if ('case' in answer) return drawCase(answer);
    const state = ui.badge(answer.events.length > 0 ? 'Closed' : 'Unknown');
    const back = ui.link('#/queue', 'Back to the queue');
    return [ui.pageHead('Case', ui.meta(state, ui.code(id)), back), ...traceCards(answer)];
  }
  return loaded(read, draw, { live: true });
}
