// Gives to everyone who opened a crate, or played, in a period. One id undoes all of it.
import { changeSteps, openChange } from './change.js';
import { button, el, fill } from './dom.js';
import { utc, zone } from './format.js';
import { field, fieldRow, input, realmField, select } from './forms.js';
import { linesEditor } from './lines.js';
import { loaded } from './loading.js';
import { get } from './session.js';
import { card, muted, pageHead } from './widgets.js';

const MINUTE_MS = 60_000;

/**
 * @param {string} label
 * @param {string} name
 * @param {number} minutesAgo
 */
function timeField(label, name, minutesAgo) {
  const at = new Date(Date.now() - minutesAgo * MINUTE_MS);
  const local = new Date(at.getTime() - at.getTimezoneOffset() * MINUTE_MS);
  const value = local.toISOString().slice(0, 19);
  return field(label, input(name, { type: 'datetime-local', step: 1, required: true, value }));
}

/**
 * @param {HTMLElement} holder
 * @param {Api['Events']} known
 */
function showForm(holder, known) {
  const lines = linesEditor(known);
  const groups = [['', 'played'], ...known.crates.map(({ id }) => [id, `opened ${id}`])];
  const fields = [
    el('h3', {}, 'Who'),
    fieldRow(
      field('Everyone who', select('crate', groups)),
      realmField(known.realms, 'All'),
      field('Server', input('server', { placeholder: 'All' })),
    ),
    fieldRow(timeField('From', 'from', 60), timeField('To', 'to', 0)),
    muted(`Times are in ${zone}.`),
    el('h3', {}, 'What each of them gets'),
    lines.element,
  ];
  const again = button('Start another', () =>
    showForm(holder, known).querySelector('select')?.focus(),
  );
  const steps = changeSteps(
    {
      verb: 'Compensate',
      endpoint: 'compensations',
      fields,
      body: (values) => ({
        ...lines.body(values, ['crate', 'realm', 'server']),
        from: utc(values.from),
        to: utc(values.to),
      }),
    },
    again,
  );
  fill(holder, steps);
  return holder;
}

function openUndo() {
  const hint = 'Of a compensation, give, take, set, import or order.';
  openChange('Undo by id', {
    verb: 'Undo',
    endpoint: 'undo',
    fields: field('Id', input('target', { required: true }), { hint }),
  });
}

export function compensationPage() {
  return [
    pageHead(
      'Compensation',
      muted('Make up for an outage or a fault. It has one id, so one undo takes all of it back.'),
      button('Undo by id', openUndo),
    ),
    loaded(
      () => get('events'),
      (/** @type {Api['Events']} */ known) => card('New compensation', showForm(el('div'), known)),
    ),
  ];
}
