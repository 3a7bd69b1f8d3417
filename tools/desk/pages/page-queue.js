// What waits for staff: changes that need a second person, and cases.
import { path } from './api.js';
import { describeAction, showOutcome } from './change.js';
import { meter } from './charts.js';
import { button, el } from './dom.js';
import { number, time, words } from './format.js';
import { closeButton, field, form, input, modal } from './forms.js';
import { paged } from './loading.js';
import { caseEntry } from './page-case.js';
import { get, me, post } from './session.js';
import * as ui from './widgets.js';

/** @param {Api['Action']} action */
function describeRequest(action) {
  return [
    ...describeAction(action),
    action.reason && el('p', {}, `Reason: ${action.reason}`),
    action.note && ui.muted(action.note),
    ui.meta(`asked by ${action.actor}`, time(action.requested_at), ui.playerLink(action)),
  ];
}

/**
 * @param {string} verb
 * @param {'approve' | 'reject'} decision
 * @param {Api['Action']} action
 */
function decisionButton(verb, decision, action) {
  function open() {
    const holder = el('div');
    const note = field('Note', input('note', { placeholder: 'Optional', autofocus: true }));
    /** @param {import('./forms.js').Values} values */
    async function decide(values) {
      const outcome = await post(path`approvals/${action.id}/${decision}`, values);
      showOutcome(holder, outcome, closeButton('Close'));
    }
    holder.append(form(verb, [...describeRequest(action), note], decide, closeButton('Cancel')));
    modal(`${verb} this change`, holder);
  }
  return button(verb, open, {
    class: decision === 'approve' && 'primary',
    'aria-label': `${verb}: ${action.summary}`,
  });
}

/** @param {Api['Action']} action */
function decisions(action) {
  if (action.state === 'approved') return decisionButton('Finish', 'approve', action);
  if (action.actor === me().name) return decisionButton('Withdraw', 'reject', action);
  return [decisionButton('Reject', 'reject', action), decisionButton('Approve', 'approve', action)];
}

/** @param {Api['Approvals']} approvals */
function limits({ limits, used }) {
  const rows = Object.entries(limits)
    .filter(([, limit]) => limit > 0)
    .map(([unit, limit]) => ({ unit, limit, spent: used[unit] ?? 0 }));
  return ui.disclosure('Your limits today', [
    ui.muted('Anything else, or more, waits for a second person. The day ends at midnight UTC.'),
    ui.table(rows, [
      { title: 'Unit', cell: ({ unit }) => words(unit) },
      { title: 'Share', cell: ({ spent, limit }) => meter(spent / limit) },
      {
        title: 'Used',
        numeric: true,
        cell: ({ spent, limit }) => `${number(spent)} of ${number(limit)}`,
      },
    ]),
  ]);
}

/** @param {[Api['Approvals'], ...Api['Approvals'][]]} pages */
function drawApprovals(pages) {
  const items = pages
    .flatMap((page) => page.approvals)
    .map((action) => ui.entry(describeRequest(action), decisions(action)));
  return [
    ui.entries(items, 'Nothing waits for approval.'),
    me().role === 'support' && limits(pages[0]),
  ];
}

/** @param {Api['Cases'][]} pages */
function drawCases(pages) {
  return [
    pages.some((page) => page.partial) &&
      ui.notice('warn', 'Some cases could not be read, so this list may be incomplete.'),
    ui.entries(pages.flatMap((page) => page.cases).map(caseEntry), 'No case is open.'),
  ];
}

export function queuePage() {
  const approvals = paged((cursor) => get('approvals', { cursor }), drawApprovals, 'Show more');
  const cases = paged((cursor) => get('cases', { cursor }), drawCases, 'Show more');
  return [
    ui.pageHead('Queue', ui.muted('What waits for staff, oldest first.')),
    ui.card('Approvals', approvals),
    ui.card('Cases', cases),
  ];
}
