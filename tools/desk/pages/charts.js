// Small charts in SVG. Horizontal positions are percentages, so a chart fits any width while its
// text keeps its size. Whoever shows a chart also shows its figures in a table.
import { el, svg } from './dom.js';
import { hour, moment, number, short } from './format.js';

const PLOT_TOP = 20;
const PLOT_HEIGHT = 170;

/** @param {number} fraction */
const across = (fraction) => `${(fraction * 100).toFixed(2)}%`;

/**
 * The first of 2, 4, 6, 8 and 10 times a power of ten that is not below the value.
 * @param {number} value
 */
function axisTop(value) {
  const step = 2 * 10 ** Math.floor(Math.log10(value));
  return value > 0 ? Math.ceil(value / step) * step : 2;
}

/**
 * A pair of bars for each period: what came into the economy, and what left it.
 * @param {string} name
 * @param {{at: string, in: number, out: number}[]} series With no gaps.
 */
export function flowChart(name, series) {
  const top = axisTop(Math.max(...series.flatMap((point) => [point.in, point.out])));
  const base = PLOT_TOP + PLOT_HEIGHT;
  const slot = 1 / series.length;
  const grid = [0, 0.5, 1].flatMap((part) => {
    const y = base - part * PLOT_HEIGHT;
    return [
      svg('line', { x1: 0, x2: '100%', y1: y, y2: y }),
      part > 0 && svg('text', { x: 0, y: y - 5 }, short(top * part)),
    ];
  });
  const bars = series.map((point, index) => {
    const pair = [point.in, point.out].map((value, side) => {
      const height = value > 0 ? Math.max(1, (value / top) * PLOT_HEIGHT) : 0;
      return svg('rect', {
        class: side === 0 ? 'source' : 'sink',
        x: across((index + 0.1 + side * 0.4) * slot),
        width: across(slot * 0.38),
        y: base - height,
        height,
      });
    });
    const hint = `${moment(point.at)}: ${number(point.in)} in, ${number(point.out)} out`;
    return svg('g', {}, svg('title', {}, hint), pair);
  });
  const labels = ['start', 'end'].map((anchor, index) => {
    const point = series.at(-index);
    const position = { x: across(index), y: base + 18, 'text-anchor': anchor };
    return point && svg('text', position, hour(point.at));
  });
  const label = `Sources and sinks of ${name} over time`;
  return el(
    'figure',
    {},
    svg('svg', { role: 'img', 'aria-label': label, height: base + 24 }, bars, grid, labels),
    el(
      'figcaption',
      { class: 'meta' },
      el('span', { class: 'key source' }, 'Sources'),
      el('span', { class: 'key sink' }, 'Sinks'),
    ),
  );
}

/** @param {SVGElement[]} marks */
function strip(...marks) {
  const track = svg('rect', { class: 'track', width: '100%', y: 4, height: 6, rx: 3 });
  return svg('svg', { class: 'strip', height: 14, 'aria-hidden': 'true' }, track, marks);
}

/** @param {number} fraction From 0 to 1. */
export function meter(fraction) {
  const width = across(Math.min(Math.max(fraction, 0), 1));
  return strip(svg('rect', { class: 'source', width, y: 4, height: 6, rx: 3 }));
}

/**
 * The range in which fair dice stay, a tick at the published chance, and a dot at the observed.
 * @param {Api['Economy']['odds'][number]['outcomes'][number]} outcome
 */
export function oddsStrip({ low, high, published, observed, implausible }) {
  const reach = 1.15 * Math.max(high - published, published - low, Math.abs(observed - published));
  const place = (/** @type {number} */ chance) => 0.5 + (chance - published) / (2 * reach || 1);
  const width = across(place(high) - place(low));
  return strip(
    svg('rect', { class: 'band', x: across(place(low)), width, y: 2, height: 10, rx: 3 }),
    svg('line', { class: 'tick', x1: '50%', x2: '50%', y1: 0, y2: 14 }),
    svg('circle', {
      class: implausible ? 'alarm' : 'source',
      cx: across(place(observed)),
      cy: 7,
      r: 4,
    }),
  );
}
