// The three steps of every change: a form with a reason, the server's preview, and the outcome.
/** @import { Child } from './dom.js' */
/** @import { Values } from './forms.js' */
import { outcomeUnknown, turnedAway } from './api.js';
import { button, el, fill } from './dom.js';
import { closeButton, field, form, input, isBusy, modal } from './forms.js';
import { refreshAfterChange } from './loading.js';
import { me, post } from './session.js';
import { bullets, code, meta, muted, notice, traceLink } from './widgets.js';

/**
 * @typedef {object} Change
 * @property {string} verb The label of the button that makes the change.
 * @property {string} endpoint
 * @property {Child} [fields]
 * @property {(values: Values) => object} [body] By default, the fields' values.
 */

/**
 * A change that has been previewed.
 * @typedef {{id: string, reason: string, preview: Api['Action']}} Draft
 */

/**
 * Keeps a change from when it is sent until its outcome is known. Whoever enters the same change
 * meanwhile, even after a reload, sends the same id and so cannot pay twice.
 * @param {string} endpoint
 * @param {object} body
 */
function unanswered(endpoint, body) {
  const key = `unanswered ${me().name} ${endpoint} ${JSON.stringify(body)}`;
  return {
    /** @returns {Draft | null} */
    read: () => JSON.parse(sessionStorage.getItem(key) ?? 'null'),
    keep: (/** @type {Draft} */ draft) => sessionStorage.setItem(key, JSON.stringify(draft)),
    forget: () => sessionStorage.removeItem(key),
  };
}

/** @param {Api['Action']} action */
export function describeAction(action) {
  return [el('p', { class: 'lead' }, action.summary), bullets(action.details)];
}

/** @param {Draft} draft */
function describeDraft({ preview, reason }) {
  return [...describeAction(preview), muted(`Reason: ${reason}`)];
}

/** @type {Record<string, [import('./widgets.js').Tone, string]>} */
const outcomes = {
  done: ['good', 'Done.'],
  pending: ['warn', 'This waits for a second person to approve it in the queue.'],
  approved: ['warn', 'This was cut short. Finish it in the queue.'],
  rejected: ['plain', 'Rejected. Nothing was changed.'],
  failed: ['bad', 'This failed.'],
};

/**
 * Shows one step alone. The focus goes to the step and not to its button, so that a key which is
 * held down cannot confirm what nobody has read.
 * @param {HTMLElement} holder
 * @param {Child} content
 */
function showStep(holder, content) {
  const step = el('div', { class: 'stack', tabindex: -1 }, content);
  fill(holder, step);
  step.focus();
}

/**
 * @param {HTMLElement} holder
 * @param {Api['Action']} action
 * @param {HTMLElement} leave
 */
export function showOutcome(holder, action, leave) {
  const [tone, text] = outcomes[action.state] ?? ['plain', action.state];
  const id = action.state === 'done' ? traceLink(action.id) : code(action.id);
  showStep(holder, [
    notice(tone, el('strong', {}, text), action.note),
    ...describeAction(action),
    meta(el('span', {}, 'Its id is ', id)),
    el('div', { class: 'buttons' }, leave),
  ]);
  holder.closest('dialog')?.addEventListener('close', refreshAfterChange);
  refreshAfterChange();
}

/**
 * @param {Change} change
 * @param {HTMLElement} leave The button beside the outcome.
 * @param {HTMLElement} [cancel]
 */
export function changeSteps(change, leave, cancel) {
  const holder = el('div');

  /**
   * @param {object} body
   * @param {Draft} draft
   */
  async function confirm(body, draft) {
    const record = unanswered(change.endpoint, body);
    const isRetry = record.read() !== null;
    record.keep(draft);
    try {
      const action = await post(change.endpoint, { ...body, id: draft.id, reason: draft.reason });
      record.forget();
      showOutcome(holder, action, leave);
    } catch (error) {
      if (!outcomeUnknown(error) && !(isRetry && turnedAway(error))) record.forget();
      if (isRetry || !outcomeUnknown(error)) throw error;
      showRetry(body, draft);
    }
  }

  /**
   * There is no way back to the fields, since an edited change would be a second one.
   * @param {object} body
   * @param {Draft} draft
   */
  function showRetry(body, draft) {
    const warning = 'This was sent and got no answer. Send it again: it is made only once.';
    const content = [notice('warn', warning), ...describeDraft(draft)];
    const retry = form('Send again', content, () => confirm(body, draft), leave);
    showStep(holder, retry);
  }

  /** @param {Values} values */
  async function showPreview({ reason, ...values }) {
    if (!reason) throw new Error('Give a reason.');
    const body = change.body?.(values) ?? values;
    const earlier = unanswered(change.endpoint, body).read();
    if (earlier) return showRetry(body, earlier);
    const id = crypto.randomUUID();
    const preview = await post(change.endpoint, { ...body, id, reason, preview: true });
    const draft = { id, reason, preview };
    const content = [
      notice('info', 'This is a preview. Nothing has changed yet.'),
      ...describeDraft(draft),
      preview.needs_approval &&
        notice('warn', 'This is above your limits, so it will wait for a second person.'),
    ];
    const back = button('Back', () => isBusy(confirmation) || showStep(holder, editor));
    const verb = preview.needs_approval ? 'Ask for approval' : change.verb;
    const confirmation = form(verb, content, () => confirm(body, draft), back);
    showStep(holder, confirmation);
  }

  const reason = field('Reason', input('reason', { required: true, autocapitalize: 'sentences' }), {
    hint: 'It goes into the audit log, with your name.',
  });
  const editor = form('Preview', [change.fields, reason].flat(), showPreview, cancel);
  fill(holder, editor);
  return holder;
}

/**
 * @param {string} title
 * @param {Change} change
 */
export function openChange(title, change) {
  // A double click on a button that first reads something would open two.
  if (document.querySelector('dialog[open]')) return;
  modal(title, changeSteps(change, closeButton('Close'), closeButton('Cancel')));
}

/**
 * @param {string} target The id of a request or an order.
 * @param {string} what
 * @param {string} [player] Undoes only this player's part.
 */
export function undoButton(target, what, player) {
  const scope = player && muted('This also undoes whatever else the player got under the same id.');
  const change = { verb: 'Undo', endpoint: 'undo', fields: [el('p', {}, what), scope] };
  return button('Undo', () => openChange('Undo', { ...change, body: () => ({ target, player }) }), {
    'aria-label': `Undo: ${what}`,
  });
}
