// What `lootworks doctor` and `lootworks status` know.
import { el } from './dom.js';
import { count, number } from './format.js';
import { loaded } from './loading.js';
import { get } from './session.js';
import * as ui from './widgets.js';

/** @param {Api['Health']['checks'][number]} check */
function checkEntry({ name, state, message, advice }) {
  return ui.entry(
    [el('p', {}, el('strong', {}, `${name}: `), message), advice && ui.muted(advice)],
    ui.stateBadge(state),
  );
}

/** @param {Api['Health']['workers'][number]} worker */
function workerState({ ready, problems }) {
  const state = ready === 0 ? 'problem' : problems.length > 0 ? 'warning' : 'ok';
  return [ui.stateBadge(state), ui.bullets(problems)];
}

/** @param {Api['Health']} health */
function draw({ healthy, checks, workers }) {
  const troubles = checks.filter(({ state }) => state !== 'ok');
  const passed = checks.filter(({ state }) => state === 'ok');
  return [
    healthy
      ? ui.notice('good', 'The cluster is healthy.')
      : ui.notice('bad', 'The cluster needs attention.'),
    troubles.length > 0 && ui.card('Findings', ui.entries(troubles.map(checkEntry), '')),
    ui.card(
      'Workers',
      ui.table(workers, [
        { title: 'Worker', cell: ({ name }) => name },
        { title: 'State', cell: workerState },
        { title: 'Ready', numeric: true, cell: (it) => `${it.ready} of ${it.instances}` },
        {
          title: 'Commands waiting',
          numeric: true,
          cell: ({ lag }) => (lag === null ? 'Unknown' : number(lag)),
        },
      ]),
    ),
    ui.card(`${count(passed.length, 'check')} passed`, ui.entries(passed.map(checkEntry), 'None.')),
  ];
}

export function healthPage() {
  return [ui.pageHead('Health'), loaded(() => get('health'), draw, { live: true })];
}
