// The public page of odds. It needs no sign-in.
import { send } from './api.js';
import { meter } from './charts.js';
import { percent, uncoloured } from './format.js';
import { loaded } from './loading.js';
import { card, empty, table } from './widgets.js';

/** @param {Api['Odds']['crates'][number]} crate */
function crateCard({ id, name, rewards }) {
  const odds = table(
    rewards.toSorted((a, b) => b.chance - a.chance),
    [
      { title: 'Reward', cell: (reward) => uncoloured(reward.name) || reward.id },
      { title: 'Share', cell: ({ chance }) => meter(chance) },
      { title: 'Chance', numeric: true, cell: ({ chance }) => percent(chance) },
    ],
    'It has no rewards at present.',
  );
  return card(uncoloured(name) || id, odds);
}

/** @param {Api['Odds']} odds */
function draw({ crates }) {
  return crates.length > 0 ? crates.map(crateCard) : empty('There are no crates.');
}

document
  .querySelector('main')
  ?.append(loaded(async () => (await send('GET', 'odds')).json(), draw));
