// Draws a menu as SVG: its slots, and beside them the tooltips of some of its icons.

import type { Stack } from '../lib/stack.ts';
import { shapeOf } from './shapes.ts';

export interface Picture {
  title: string;
  rows: number;
  icons: Stack[];
  /** Those whose tooltips are shown. */
  explained: Stack[];
}

const SLOT = 36;
const MARGIN = 12;
const TITLE = 30;
const MENU_WIDTH = 9 * SLOT + 2 * MARGIN;
const LINE = 16;
const LETTER = 7.3;
const LINE_LETTERS = 48;

/** By the game's codes, §0 to §f. */
const COLOURS = '000 00a 0a0 0aa a00 a0a fa0 aaa 555 55f 5f5 5ff f55 f5f ff5 fff'.split(' ');

function escaped(text: string): string {
  return text.replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

/** Breaks a line at spaces, and carries its last colour over. */
function wrap(line: string): string[] {
  const lines = [''];
  for (const word of line.split(' ')) {
    const last = lines.pop() as string;
    const fits = `${last} ${word}`.replace(/§./g, '').length <= LINE_LETTERS;
    if (fits) lines.push(last ? `${last} ${word}` : word);
    else lines.push(last, (last.match(/§[0-9a-f]/g)?.at(-1) ?? '') + word);
  }
  return lines;
}

function coloured(line: string): string {
  let colour = 'fff';
  const spans = line.split(/(?=§)/).map((part) => {
    colour = (part.startsWith('§') && COLOURS[Number.parseInt(part.charAt(1), 16)]) || colour;
    const text = part.replace(/^§./, '');
    return text && `<tspan fill="#${colour}">${escaped(text)}</tspan>`;
  });
  return spans.join('');
}

function corner(slot: number): [number, number] {
  return [MARGIN + (slot % 9) * SLOT, TITLE + Math.floor(slot / 9) * SLOT];
}

function icon({ slot, material, amount }: Stack): string {
  const [x, y] = corner(slot);
  const { fill, shape } = shapeOf(material);
  const drawn = `<g transform="matrix(2 0 0 2 ${x + 2} ${y + 2})" fill="${fill}" stroke="#333" stroke-width=".5">${shape}</g>`;
  const count = `<text x="${x + 33}" y="${y + 33}" class="count">${amount}</text>`;
  return amount > 1 ? drawn + count : drawn;
}

function badge(x: number, y: number, number: number): string {
  return `<circle cx="${x}" cy="${y}" r="8" fill="#1565c0"/><text x="${x}" y="${y + 4}" class="badge">${number}</text>`;
}

export function draw({ title, rows, icons, explained }: Picture): string {
  const menuHeight = TITLE + rows * SLOT + MARGIN;
  const parts = [
    `<pattern id="slot" x="${MARGIN}" y="${TITLE}" width="${SLOT}" height="${SLOT}" patternUnits="userSpaceOnUse">`,
    `<rect x="1" y="1" width="${SLOT - 2}" height="${SLOT - 2}" fill="#8b8b8b"/></pattern>`,
    `<rect width="${MENU_WIDTH}" height="${menuHeight}" rx="6" fill="#c6c6c6"/>`,
    `<rect x="${MARGIN}" y="${TITLE}" width="${9 * SLOT}" height="${rows * SLOT}" fill="url(#slot)"/>`,
    `<text x="${MARGIN}" y="20" font-size="14" fill="#333">${escaped(title)}</text>`,
    ...icons.map(icon),
  ];
  const left = MENU_WIDTH + 20;
  let [top, right] = [8, left];
  explained.forEach((stack, index) => {
    const lines = stack.coloured.flatMap(wrap);
    const width =
      Math.ceil(LETTER * Math.max(...lines.map((line) => line.replace(/§./g, '').length))) +
      2 * MARGIN;
    const height = lines.length * LINE + MARGIN;
    const [x, y] = corner(stack.slot);
    parts.push(
      badge(x + 3, y + 3, index + 1),
      `<rect x="${left}" y="${top}" width="${width}" height="${height}" rx="4" fill="#1a0c24"/>`,
      badge(left, top, index + 1),
      ...lines.map(
        (line, at) =>
          `<text x="${left + MARGIN}" y="${top + 18 + at * LINE}">${coloured(line)}</text>`,
      ),
    );
    [top, right] = [top + height + MARGIN, Math.max(right, left + width)];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${right}" height="${Math.max(menuHeight, top - MARGIN)}" font-family="monospace" font-size="12" xml:space="preserve">`,
    '<style>.count{fill:#fff;stroke:#333;paint-order:stroke;stroke-width:2;text-anchor:end}.badge{fill:#fff;text-anchor:middle}</style>',
    ...parts,
    '</svg>\n',
  ].join('\n');
}
