// The three steps of every change: a form with a reason, the server's preview, and the outcome.
/** @import { Child } from './dom.js' */
/** @import { Values } from './forms.js' */
import { outcomeUnknown } from './api.js';
import { button, el, fill } from './dom.js';
import { closeButton, field, form, input, modal } from './forms.js';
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
 * Remembers the id of a change from when it is sent until its outcome is known. Whoever enters
 * the same change meanwhile, even after a reload, sends the same id and so cannot pay twice.
 * @param {string} endpoint
 * @param {object} body
 */
function unanswered(endpoint, body) {
  const key = `unanswered ${me().name} ${endpoint} ${JSON.stringify(body)}`;
  return {
    id: sessionStorage.getItem(key),
    remember: (/** @type {string} */ id) => sessionStorage.setItem(key, id),
    forget: () => sessionStorage.removeItem(key),
  };
}

/** @param {Api['Action']} action */
export function describeAction(action) {
  return [el('p', { class: 'lead' }, action.summary), bullets(action.details)];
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
  /** @type {string} One id for all tries, until the server has said what became of it. */
  let id = crypto.randomUUID();
  let mayBeMade = false;

  /**
   * @param {object} body
   * @param {string | undefined} reason
   */
  async function confirm(body, reason) {
    const record = unanswered(change.endpoint, body);
    record.remember(id);
    try {
      const action = await post(change.endpoint, { ...body, id, reason });
      record.forget();
      showOutcome(holder, action, leave);
    } catch (error) {
      mayBeMade ||= outcomeUnknown(error);
      if (!mayBeMade) {
        record.forget();
        // The server keeps a refusal under its id, so a mended change needs a new one.
        id = crypto.randomUUID();
      }
      if (!outcomeUnknown(error)) throw error;
      const why = error instanceof Error ? error.message : '';
      throw new Error(`${why} Press ${change.verb} again: the change is made only once.`);
    }
  }

  /** @param {Values} values */
  async function preview({ reason, ...values }) {
    if (!reason) throw new Error('Give a reason.');
    const body = change.body?.(values) ?? values;
    const earlier = unanswered(change.endpoint, body).id;
    if (earlier) [id, mayBeMade] = [earlier, true];
    const action = await post(change.endpoint, { ...body, id, reason, preview: true });
    const content = [
      earlier
        ? notice('warn', 'You sent this before and got no answer. It will be made only once.')
        : notice('info', 'This is a preview. Nothing has changed yet.'),
      ...describeAction(action),
      muted(`Reason: ${reason}`),
      action.needs_approval &&
        notice('warn', 'This is above your limits, so it will wait for a second person.'),
    ];
    const back = button('Back', () => showStep(holder, editor));
    const verb = action.needs_approval ? 'Ask for approval' : change.verb;
    showStep(
      holder,
      form(verb, content, () => confirm(body, reason), back),
    );
  }

  const reason = field('Reason', input('reason', { required: true, autocapitalize: 'sentences' }), {
    hint: 'It goes into the audit log, with your name.',
  });
  const editor = form('Preview', [change.fields, reason].flat(), preview, cancel);
  fill(holder, editor);
  return holder;
}

/**
 * @param {string} title
 * @param {Change} change
 */
export function openChange(title, change) {
  modal(title, changeSteps(change, closeButton('Close'), closeButton('Cancel')));
}

/**
 * @param {string} target The id of a request or an order.
 * @param {string} what
 * @param {string} [player] Undoes only this player's part.
 */
export function undoButton(target, what, player) {
  const change = { verb: 'Undo', endpoint: 'undo', fields: muted(what) };
  return button('Undo', () => openChange('Undo', { ...change, body: () => ({ target, player }) }), {
    'aria-label': `Undo: ${what}`,
  });
}
