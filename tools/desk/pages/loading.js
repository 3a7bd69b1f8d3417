// Parts of a page that come from the API: their loading and error states, and their refreshing.
/** @import { Child } from './dom.js' */
import { button, el, fill } from './dom.js';
import { failure } from './widgets.js';

const POLL_MS = 5000;
// Workers finish a change a moment after the desk has accepted it.
const AFTER_CHANGE_MS = [0, 400, 1500];

/** Reads the live parts of the page again. */
export function refreshAfterChange() {
  for (const delay of AFTER_CHANGE_MS) setTimeout(refresh, delay);
}

function refresh() {
  if (document.hidden) return;
  for (const part of document.querySelectorAll('[data-live]')) {
    part.dispatchEvent(new Event('refresh'));
  }
}

setInterval(refresh, POLL_MS);
document.addEventListener('visibilitychange', refresh);

/** @param {Element} control */
function labelOf(control) {
  return control.ariaLabel ?? control.textContent;
}

/**
 * Like fill(), but what the user has unfolded stays so, and the focus stays on the same control.
 * @param {HTMLElement} element
 * @param {Child} content
 */
function redraw(element, content) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  const opened = [...element.querySelectorAll('details[open] > summary')].map(labelOf);
  fill(element, content);
  for (const summary of element.querySelectorAll('summary')) {
    if (opened.includes(labelOf(summary))) summary.parentElement?.setAttribute('open', '');
  }
  if (!focused) return;
  /** @type {NodeListOf<HTMLElement>} */
  const controls = element.querySelectorAll('a, button, summary');
  const same = [...controls].find((control) => labelOf(control) === labelOf(focused));
  (same ?? element).focus({ preventScroll: true });
}

/**
 * An element that shows what `read` returns. If it is live, it reads again every few seconds and
 * after each change, and is redrawn when the answer differs.
 * @template T
 * @param {() => Promise<T>} read
 * @param {(answer: T) => Child} draw
 * @param {{live?: boolean}} options
 */
export function loaded(read, draw, { live = false } = {}) {
  const problem = el('div', { class: 'problem' });
  const spinner = el('p', { class: 'loading', role: 'status' }, 'Loading…');
  const content = el('div', { class: 'stack', tabindex: -1 }, spinner);
  const element = el('div', { class: 'stack', 'data-live': live }, problem, content);
  let shown = '';
  let reading = false;

  // A redraw would end a click or a selection, and remove the button to which a dialog returns the focus.
  const inUse = () =>
    document.querySelector('dialog[open]') ||
    element.matches(':active') ||
    (getSelection()?.type === 'Range' && element.contains(getSelection()?.anchorNode ?? null));

  async function load() {
    if (reading) return;
    reading = true;
    try {
      const answer = await read();
      fill(problem);
      const text = JSON.stringify(answer);
      if (text === shown || (shown && (inUse() || !element.hasAttribute('data-live')))) return;
      // The user may have gone to another page meanwhile.
      if (!element.isConnected) return;
      redraw(content, draw(answer));
      shown = text;
    } catch (error) {
      spinner.remove();
      const stale = shown && el('span', {}, 'What is shown may be out of date.');
      redraw(problem, failure(error, stale, button('Try again', load)));
    } finally {
      reading = false;
    }
  }

  element.addEventListener('refresh', () => inUse() || load());
  load();
  return element;
}

/**
 * A live list that the API gives in pages. It stops refreshing once a second page is shown.
 * @template {{next?: string | null}} Page
 * @param {(cursor?: string) => Promise<Page>} read
 * @param {(pages: [Page, ...Page[]]) => Child} draw
 * @param {string} moreLabel
 */
export function paged(read, draw, moreLabel) {
  /**
   * @param {HTMLElement} list
   * @param {[Page, ...Page[]]} pages
   * @param {Child} [problem]
   */
  function show(list, pages, problem) {
    const next = pages.at(-1)?.next;
    const more = button(moreLabel, async () => {
      if (more.ariaDisabled || !next) return;
      more.ariaDisabled = 'true';
      element.removeAttribute('data-live');
      await read(next).then(
        (page) => show(list, [...pages, page]),
        (error) => show(list, pages, failure(error)),
      );
    });
    redraw(list, [draw(pages), problem, next && more].flat());
    return list;
  }
  const element = loaded(
    () => read(),
    (page) => show(el('div', { class: 'stack', tabindex: -1 }), [page]),
    { live: true },
  );
  return element;
}
