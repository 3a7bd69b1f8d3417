// Our own drawings of items, on a square of 16. The game's textures are not ours to publish.

/** The first word that a material's name has decides its colour. */
const COLOURS: [RegExp, string][] = [
  [/LIGHT_GRAY/, '#b4b4b4'],
  [/GRAY|FLINT|COAL/, '#606068'],
  [/LIME|EMERALD/, '#4fc93f'],
  [/GREEN|ENDER/, '#2f7d5b'],
  [/PURPLE|AMETHYST|ENCHANT/, '#9a55d1'],
  [/RED|BARRIER|TNT/, '#d23b35'],
  [/ORANGE|BLAZE|TORCH/, '#f0972c'],
  [/GOLD|SUNFLOWER|TOTEM|CLOCK/, '#f2cb3c'],
  [/DIAMOND/, '#4fdcd6'],
  [/NETHERITE|ANVIL/, '#4b4046'],
  [/CHEST|BARREL|BREAD|WHEAT|BOOK|ROD|HOOK/, '#b07a36'],
];
const PALE = '#e8e8e8';
const HANDLE = '#6b4a22';

const SHAPES: [RegExp, string][] = [
  [/PANE$/, '<path d="M1 1h14v14H1z" stroke="none" opacity=".6"/>'],
  [
    /SWORD$/,
    `<path d="M14.5 1.5v3L7 11 5 9l6.5-7.5z"/><path d="m3 8 5 5M5.5 10.5 2 14" stroke="${HANDLE}" stroke-width="1.8"/>`,
  ],
  [
    /PICKAXE$/,
    `<path d="M2 14 12 4" stroke="${HANDLE}" stroke-width="1.8"/><path d="M4 2q10 0 10 10Q11 5 4 2z"/>`,
  ],
  [/BOOK$/, '<path d="M3 2h10v12H3z"/><path d="M4 12h9v2H4z" fill="#fff"/>'],
  [/PAPER$/, '<path d="M4 2h8v12H4z"/><path d="M6 5h4M6 8h4M6 11h3"/>'],
  [/CHEST$|BARREL$/, '<path d="M2 3h12v11H2zM2 7h12"/><path d="M7 6h2v3H7z" fill="#ddd"/>'],
  [/TABLE$|ANVIL$|GRINDSTONE$/, '<path d="M2 4h12v4h-4v3h2v3H4v-3h2V8H2z"/>'],
  [/^(DIAMOND|EMERALD)$|SHARD$/, '<path d="M5 3h6l3 4-6 7-6-7zM2 7h12"/>'],
  [/INGOT$|BREAD$/, '<path d="M4 5h8l2 6H2z"/>'],
  [/NUGGET$/, '<path d="m6 5 4 1 1 4-3 2-3-3z"/>'],
  [/ARROW$|DOOR$/, '<path d="m2 8 6-5v3h6v4H8v3z"/>'],
  [/BARRIER$/, '<path d="m3 3 10 10M13 3 3 13" stroke="#d23b35" stroke-width="2.5"/>'],
  [/HOOK$/, '<circle cx="5" cy="8" r="3"/><path d="M8 7h7v4h-2V9H8z"/>'],
  [/ROD$/, '<path d="m2 14 10-12 1 1L3 15z"/><path d="M13 3v9h-2" fill="none"/>'],
  [/TORCH$|WHEAT$/, `<path d="M7 7h2v8H7z" fill="${HANDLE}"/><path d="m8 1 2.5 4L8 8 5.5 5z"/>`],
  [/STAND$|BOTTLE$|POTION$/, '<path d="M6 2h4v4l3 5-1 3H4l-1-3 3-5z"/>'],
];
const ROUND = '<circle cx="8" cy="8" r="5"/>';

/** Returns SVG elements for a material such as "DIAMOND_SWORD". */
export function shapeOf(material: string): { fill: string; shape: string } {
  const find = (table: [RegExp, string][]) =>
    table.find(([pattern]) => pattern.test(material))?.[1];
  return { fill: find(COLOURS) ?? PALE, shape: find(SHAPES) ?? ROUND };
}
