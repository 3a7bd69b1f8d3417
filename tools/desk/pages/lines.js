// The lines of an order: an editor for them, and their description.
/** @import { Attributes } from './dom.js' */
/** @import { Values } from './forms.js' */
import { button, el, fill } from './dom.js';
import { field, fieldRow, input, select, valuesOf } from './forms.js';

/** @type {Record<string, string>} */
export const boostTargets = {
  fragments: 'Fragments earned',
  coins: 'Coins earned',
  scrap: 'Scrap chance',
  rare: 'Rare crate rewards',
};

/**
 * @param {string} label
 * @param {string} name
 * @param {Attributes} attributes
 */
export function numberField(label, name, attributes = {}) {
  return field(label, input(name, { type: 'number', min: 1, required: true, ...attributes }));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string[]} [suggestions]
 */
function nameField(label, name, suggestions) {
  return field(label, input(name, { required: true }), { suggestions });
}

export function boosterFields() {
  return [
    field('Boosts', select('booster', Object.entries(boostTargets))),
    numberField('Multiplier', 'multiplier', { value: 2, step: 'any' }),
    field('Duration', input('duration', { required: true, value: '1h' }), {
      hint: 'As in 90m, 48h or 7d.',
    }),
  ];
}

const amount = () => numberField('Amount', 'amount', { value: 1 });

/**
 * Each field has the name of the line's key in the API.
 * @type {Record<string, {label: string, fields: (known: Api['Events']) => HTMLElement[]}>}
 */
const kinds = {
  keys: {
    label: 'Keys',
    fields: ({ crates }) => [
      field(
        'Crate',
        select(
          'keys',
          crates.map(({ id }) => [id, id]),
        ),
      ),
      amount(),
    ],
  },
  coins: { label: 'Coins', fields: () => [numberField('Amount', 'coins')] },
  fragments: {
    label: 'Fragments',
    fields: () => [numberField('Amount', 'fragments', { min: 0.001, step: 0.001 })],
  },
  item: {
    label: 'Custom item',
    fields: ({ items }) => [
      nameField('Item', 'item', items),
      amount(),
      numberField('Level', 'level', { min: 0, value: 1 }),
    ],
  },
  material: {
    label: 'Plain item',
    fields: () => [
      nameField('Material', 'material'),
      amount(),
      field('Name', input('name', { placeholder: 'Optional' })),
      field('Enchantments', input('enchantments', { placeholder: 'sharpness 5, mending' })),
    ],
  },
  skill: {
    label: 'Skill level',
    fields: ({ skills }) => [nameField('Skill', 'skill', skills), numberField('Level', 'level')],
  },
  booster: { label: 'Booster', fields: boosterFields },
  xp: { label: 'XP', fields: () => [numberField('Amount', 'xp')] },
  money: { label: 'Money', fields: () => [numberField('Amount', 'money')] },
  command: {
    label: 'Command',
    fields: () => [
      field('Console command', input('command', { required: true }), {
        hint: '{player} and {uuid} are filled in.',
      }),
    ],
  },
};

/**
 * "sharpness 5, mending" becomes {sharpness: "5", mending: "1"}.
 * @param {string} text
 */
function readEnchantments(text) {
  const parts = text.split(/[,;]/).filter((part) => part.trim());
  return Object.fromEntries(
    parts.map((part) => {
      const [, name, level] = /^(.*?)[\s:=]*(\d*)$/.exec(part.trim()) ?? [];
      return [name, level || '1'];
    }),
  );
}

/** @param {Api['Events']} known */
export function linesEditor(known) {
  const list = el('div', { class: 'stack lines' });
  const add = button('Add a line', () => addLine().focus());
  const labels = Object.entries(kinds).map(([kind, { label }]) => [kind, label]);

  function addLine() {
    const kind = select('', labels, known.crates.length > 0 ? 'keys' : 'coins');
    const details = el('div', { class: 'contents' });
    const draw = () => fill(details, kinds[kind.value]?.fields(known));
    const remove = button('Remove', () => {
      line.remove();
      add.focus();
    });
    const line = el('fieldset', {}, fieldRow(field('What', kind), details), remove);
    kind.addEventListener('change', draw);
    draw();
    list.append(line);
    return kind;
  }

  addLine();
  return {
    element: el('div', { class: 'stack' }, list, add),
    /**
     * The request's body, from the values of the whole form.
     * @param {Values} values
     * @param {string[]} others The names of the form's fields that belong to no line.
     */
    body: (values, others) => ({
      ...Object.fromEntries(others.map((name) => [name, values[name]])),
      lines: [...list.children].map(valuesOf).map(({ enchantments, ...line }) => ({
        ...line,
        enchantments: enchantments && readEnchantments(enchantments),
      })),
    }),
  };
}

/** @param {Partial<Api['Line']>} line */
export function describeLine(line) {
  const { amount = 1, level, quantity = 1 } = line;
  const enchantments = Object.entries(line.enchantments ?? {}).map((pair) => pair.join(' '));
  const parts = [
    line.keys && `${amount} ${line.keys} key${Number(amount) === 1 ? '' : 's'}`,
    line.coins && `${line.coins} coins`,
    line.fragments && `${line.fragments} fragments`,
    line.item && `${amount} ${line.item} at level ${level ?? 1}`,
    line.material && `${amount} ${line.material}`,
    line.skill && `Level ${level} of ${line.skill}`,
    line.booster && `A ×${line.multiplier} ${line.booster} booster for ${line.duration}`,
    line.command && `The command “${line.command}”`,
    line.xp && `${line.xp} XP`,
    line.money && `${line.money} money`,
    line.name && `named “${line.name}”`,
    enchantments.length > 0 && `with ${enchantments.join(', ')}`,
    Number(quantity) !== 1 && `(${quantity} times)`,
  ];
  return parts.filter(Boolean).join(' ');
}
