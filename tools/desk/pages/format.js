// Numbers, times and names, as people read them. Times are in the browser's zone.
import { el } from './dom.js';

const exact = new Intl.NumberFormat(undefined, { maximumFractionDigits: 3 });
const signedExact = new Intl.NumberFormat(undefined, {
  maximumFractionDigits: 3,
  signDisplay: 'exceptZero',
});
const compact = new Intl.NumberFormat(undefined, { notation: 'compact' });
// Significant digits, so that the rarest reward is not shown as 0%.
const chance = new Intl.NumberFormat(undefined, { style: 'percent', maximumSignificantDigits: 4 });

export const number = exact.format;
export const signed = signedExact.format;
export const short = compact.format;
export const percent = chance.format;
export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {Intl.DateTimeFormatOptions} options */
function timeFormat(options) {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (/** @type {string} */ at) => format.format(new Date(at));
}

export const day = timeFormat({ dateStyle: 'full' });
export const clock = timeFormat({ timeStyle: 'medium' });
export const moment = timeFormat({ dateStyle: 'medium', timeStyle: 'short' });
export const hour = timeFormat({
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

/**
 * @param {string | null | undefined} at
 * @param {(at: string) => string} format
 */
export function time(at, format = moment) {
  return at ? el('time', { datetime: at, title: at }, format(at)) : null;
}

/**
 * The time that a datetime-local field holds, as the API takes it.
 * @param {string | null | undefined} local
 */
export function utc(local) {
  return local ? (new Date(local).toJSON() ?? local) : undefined;
}

/**
 * "3 cases"
 * @param {number} amount
 * @param {string} noun
 */
export function count(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
}

/**
 * "in_doubt" becomes "In doubt".
 * @param {string} code
 */
export function words(code) {
  return code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
}

/**
 * A crate's or a reward's name without Minecraft's colour codes.
 * @param {string} name
 */
export function uncoloured(name) {
  return name.replace(/[&§](#[0-9a-f]{6}|[0-9a-fk-orx])/gi, '');
}
