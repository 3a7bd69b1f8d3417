// Audit events as sentences, under a heading for each day.
/** @import { Child } from './dom.js' */
import { path } from './api.js';
import { el } from './dom.js';
import { clock, day, time } from './format.js';
import { badge, empty, link, meta, traceLink } from './widgets.js';

/**
 * @param {Api['Event']} event
 * @param {Child} action
 */
function eventItem(event, action) {
  const facts = meta(
    event.refusal && badge('Refused', 'warn'),
    event.actor && !event.sentence.includes(event.actor) && `by ${event.actor}`,
    event.realm && `in ${event.realm}`,
    event.server && `on ${event.server}`,
    event.order_id && link(path`#/orders/${event.order_id}`, 'Order'),
    event.trace && traceLink(event.trace, 'Trace'),
  );
  return el(
    'li',
    {},
    time(event.at, clock),
    el('div', {}, el('p', {}, event.sentence), facts),
    el('div', { class: 'buttons' }, action),
  );
}

/**
 * @param {Api['Event'][]} events
 * @param {string} ifEmpty
 * @param {(event: Api['Event']) => Child} [actionFor]
 */
export function timeline(events, ifEmpty, actionFor) {
  if (events.length === 0) return empty(ifEmpty);
  const element = el('div', { class: 'timeline' });
  let list = el('ol');
  let heading = '';
  for (const event of events) {
    if (day(event.at) !== heading) {
      heading = day(event.at);
      list = el('ol');
      element.append(el('h3', {}, heading), list);
    }
    list.append(eventItem(event, actionFor?.(event)));
  }
  return element;
}
