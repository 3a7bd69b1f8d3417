// Fields, forms and dialogs.
/** @import { Attributes, Child } from './dom.js' */
import { button, el, fill, newId } from './dom.js';
import { failure } from './widgets.js';

/** @typedef {Record<string, string | undefined>} Values */

/**
 * @param {string} name
 * @param {Attributes} attributes
 */
export function input(name, attributes = {}) {
  return el('input', { name, autocomplete: 'off', autocapitalize: 'none', ...attributes });
}

/**
 * @param {string} name
 * @param {string[][]} options Each is a value and its label.
 * @param {string | null} [chosen]
 */
export function select(name, options, chosen) {
  return el(
    'select',
    { name },
    options.map(([value, label]) => el('option', { value, selected: value === chosen }, label)),
  );
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {{hint?: string, suggestions?: string[]}} extras
 */
export function field(label, control, { hint, suggestions } = {}) {
  const id = newId();
  control.id = id;
  if (hint) control.setAttribute('aria-describedby', `${id}-hint`);
  if (suggestions) control.setAttribute('list', `${id}-list`);
  const options = suggestions?.map((value) => el('option', { value }));
  return el(
    'div',
    { class: 'field' },
    el('label', { for: id }, label),
    control,
    hint && el('small', { id: `${id}-hint`, class: 'muted' }, hint),
    options && el('datalist', { id: `${id}-list` }, options),
  );
}

/** @param {Child[]} children */
export function fieldRow(...children) {
  return el('div', { class: 'fields' }, ...children);
}

/**
 * A choice of realm, or nothing on a network that lists none.
 * @param {string[]} realms
 * @param {string} none The label of choosing none.
 * @param {string | null} [chosen]
 */
export function realmField(realms, none, chosen) {
  const options = [['', none], ...realms.map((realm) => [realm, realm])];
  return realms.length > 0 && field('Realm', select('realm', options, chosen));
}

/**
 * What the named fields inside an element hold. Empty ones are left out.
 * @param {Element} element
 * @returns {Values}
 */
export function valuesOf(element) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const controls = element.querySelectorAll('[name]:not([name=""], [type=radio]:not(:checked))');
  return Object.fromEntries(
    [...controls].map(({ name, value }) => [name, value.trim()]).filter(([, value]) => value),
  );
}

/**
 * A form that runs one submission at a time, and shows what that throws.
 * @param {string} verb The label of its button.
 * @param {Child} content
 * @param {(values: Values) => Promise<void> | void} onSubmit
 * @param {Child} [otherButtons]
 */
export function form(verb, content, onSubmit, otherButtons) {
  const problem = el('div', { class: 'problem' });
  const submit = el('button', { class: 'primary' }, verb);
  const buttons = el('div', { class: 'buttons' }, otherButtons, submit);
  const element = el('form', { class: 'stack' }, content, problem, buttons);
  // The second half of a double click may land on the button of a form that has just appeared.
  submit.addEventListener('click', (event) => event.detail > 1 && event.preventDefault());
  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (submit.ariaDisabled) return;
    // A button that is really disabled would lose the keyboard's focus.
    submit.ariaDisabled = 'true';
    fill(problem);
    try {
      await onSubmit(valuesOf(element));
    } catch (error) {
      fill(problem, failure(error));
      problem.scrollIntoView({ block: 'nearest' });
    } finally {
      submit.ariaDisabled = null;
    }
  });
  return element;
}

/** @param {HTMLFormElement} element */
export function isBusy(element) {
  return element.querySelector('[aria-disabled]') !== null;
}

/**
 * Opens a dialog, which is removed when it closes.
 * @param {string} title
 * @param {Child} content
 * @param {string} [className]
 */
export function modal(title, content, className) {
  const id = newId();
  const heading = el('h2', { id }, title);
  const dialog = el('dialog', { 'aria-labelledby': id, class: className }, heading, content);
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * A button that closes the dialog that it is in.
 * @param {string} label
 */
export function closeButton(label) {
  const element = button(label, (event) => event.detail > 1 || element.closest('dialog')?.close());
  return element;
}
