// An order, and the trace of any id: a request, a delivery, a closed case or an item's serial.
import { ApiError, path } from './api.js';
import { undoButton } from './change.js';
import { count, number, time } from './format.js';
import { describeLine } from './lines.js';
import { loaded } from './loading.js';
import { get, may } from './session.js';
import { timeline } from './timeline.js';
import * as ui from './widgets.js';

/** @type {Record<Api['Order']['state'], string>} */
const meanings = {
  paying: 'The order is stored, and the workers are paying it.',
  waiting: 'Nobody has joined under this name yet. It is paid at the first join.',
  paid: 'Each line is in a balance or in the player’s mailbox.',
  case: 'A line could not be paid, and waits for staff as a case.',
  refunding: 'The order is closed, and the desk is still taking it back.',
  refunded: 'The order was taken back, and will never be paid again.',
};

/**
 * Resolves to null if there is no such thing.
 * @template T
 * @param {Promise<T>} answer
 */
export function orNull(answer) {
  return answer.catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

/**
 * @param {string} id
 * @returns {Promise<Api['Trace']>}
 */
export function readTrace(id) {
  return get('trace', { id });
}

/**
 * @param {string} title
 * @param {Api['Trace']['deliveries']} endings
 * @param {(id: string) => HTMLElement} linkTo
 */
function endingsCard(title, endings, linkTo) {
  const items = (endings ?? []).map(({ id, state, detail, since }) =>
    ui.entry([linkTo(id), ui.meta(detail, time(since))], ui.stateBadge(state)),
  );
  return items.length > 0 && ui.card(title, ui.entries(items, ''));
}

/** @param {Api['Trace']} trace */
export function traceCards({ events, total = 0, deliveries, cases, items }) {
  const caseLink = (/** @type {string} */ id) =>
    may('support') ? ui.link(path`#/cases/${id}`, ui.code(id)) : ui.traceLink(id);
  const subjects = events.filter(({ subject }) => /^[0-9a-f-]{36}$/.test(subject ?? ''));
  const players = new Map(subjects.map((event) => [event.subject, event.name]));
  const links = [...players].map(([player, name]) => ui.playerLink({ player, name }));
  return [
    endingsCard('Deliveries', deliveries, ui.traceLink),
    endingsCard('Cases', cases, caseLink),
    endingsCard('Items', items, ui.traceLink),
    ui.card('What happened', [
      links.length > 0 && ui.meta(`${count(links.length, 'player')}:`, links),
      timeline(events, 'The audit log has nothing under this id.'),
      total > events.length && ui.muted(`These are ${events.length} of ${number(total)} events.`),
    ]),
  ];
}

/** @param {Api['Trace']} trace */
function drawTrace(trace) {
  const undoable = may('support') && trace.events.some((event) => event.undo === trace.id);
  const undo = undoable && undoButton(trace.id, `Everything that ${trace.id} changed.`);
  return [ui.pageHead('Trace', ui.meta(ui.code(trace.id)), undo), ...traceCards(trace)];
}

/** @param {Api['Order']} order */
function drawOrder({ id, state, disputed, parts, refund }) {
  const items = parts.map((part) =>
    ui.entry([
      ui.bullets(part.lines.map(describeLine)),
      ui.meta(
        ui.playerLink(part),
        part.realm && `in ${part.realm}`,
        `placed by ${part.actor}`,
        time(part.placed_at),
      ),
    ]),
  );
  return [
    ui.pageHead(
      'Order',
      ui.meta(ui.stateBadge(state), disputed && ui.stateBadge('disputed'), ui.code(id)),
      may('support') && !refund && undoButton(id, `All of the order ${id}.`),
    ),
    ui.notice(
      'plain',
      meanings[state],
      refund && ui.meta(`by ${refund.actor}`, time(refund.at), refund.reason),
    ),
    ui.card('Lines', ui.entries(items, 'The refund came before any order with this id.')),
  ];
}

/** @param {Route} route */
export function tracePage({ id }) {
  return loaded(() => readTrace(id), drawTrace, { live: true });
}

/**
 * What the CLI or a plugin granted under an order's id has no record at the desk, only a trace.
 * @param {Route} route
 */
export function orderPage({ id }) {
  /** @returns {Promise<[Api['Order'] | null, Api['Trace']]>} */
  const read = () => Promise.all([orNull(get(path`orders/${id}`)), readTrace(id)]);
  return loaded(
    read,
    ([order, trace]) => (order ? [...drawOrder(order), ...traceCards(trace)] : drawTrace(trace)),
    { live: true },
  );
}
