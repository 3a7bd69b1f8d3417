// The frame of the staff's pages: the menu, the search box, and the page that the address names.
/** @import { Child } from './dom.js' */
/** @import { Right } from './session.js' */
import { queryString } from './api.js';
import { button, el, fill } from './dom.js';
import { input, modal } from './forms.js';
import { loaded } from './loading.js';
import { casePage } from './page-case.js';
import { compensationPage } from './page-compensation.js';
import { economyPage } from './page-economy.js';
import { eventsPage } from './page-events.js';
import { healthPage } from './page-health.js';
import { overviewPage } from './page-overview.js';
import { playerPage } from './page-player.js';
import { queuePage } from './page-queue.js';
import { searchPage } from './page-search.js';
import { orderPage, tracePage } from './page-trace.js';
import { currentRoute } from './routes.js';
import { may, me, signIn, signOut } from './session.js';
import { badge, failure, link, muted, pageHead } from './widgets.js';

/** @type {{name: string, menu?: string, right: Right, draw: (route: Route) => Child}[]} */
const pages = [
  { name: '', menu: 'Overview', right: 'read', draw: overviewPage },
  { name: 'queue', menu: 'Queue', right: 'support', draw: queuePage },
  { name: 'compensation', menu: 'Compensation', right: 'support', draw: compensationPage },
  { name: 'economy', menu: 'Economy', right: 'analyse', draw: economyPage },
  { name: 'events', menu: 'Events', right: 'read', draw: eventsPage },
  { name: 'health', menu: 'Health', right: 'read', draw: healthPage },
  { name: 'search', right: 'read', draw: searchPage },
  { name: 'players', right: 'read', draw: playerPage },
  { name: 'orders', right: 'read', draw: orderPage },
  { name: 'trace', right: 'read', draw: tracePage },
  { name: 'cases', right: 'support', draw: casePage },
];

const main = el('main', { class: 'stack', tabindex: -1 });
const menu = el('nav', { 'aria-label': 'Pages' });
const searchBox = input('q', {
  type: 'search',
  required: true,
  spellcheck: 'false',
  'aria-label': 'Search',
  'aria-keyshortcuts': '/',
  placeholder: 'Name, UUID, order, request, case or serial',
});

function drawPage() {
  const route = currentRoute();
  const page = pages.find(({ name }) => name === route.page);
  for (const item of menu.querySelectorAll('a')) {
    item.ariaCurrent = item.hash === `#/${route.page}` ? 'page' : null;
  }
  searchBox.value = route.query.get('q') ?? '';
  if (!page) return pageHead('No such page', muted('Choose one from the menu, or search.'));
  if (may(page.right)) return page.draw(route);
  return pageHead('Not for your role', muted(`The role ${me().role} may not open this page.`));
}

function showPage() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
  document.title = 'Lootworks desk';
  try {
    fill(main, drawPage());
  } catch (error) {
    fill(main, pageHead('This address is damaged'), failure(error));
  }
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
}

function searchForm() {
  const element = el('form', { role: 'search' }, searchBox, el('kbd', {}, '/'));
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    const address = `#/search${queryString({ q: searchBox.value.trim() })}`;
    if (location.hash === address) showPage();
    else location.hash = address;
  });
  return element;
}

/** @param {KeyboardEvent} event */
function focusSearchOnSlash(event) {
  const typing = event.target instanceof Element && event.target.closest('input, select, dialog');
  if (event.key !== '/' || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  searchBox.focus();
  searchBox.select();
}

function showFrame() {
  const items = pages.filter((page) => page.menu && may(page.right));
  fill(
    menu,
    items.map((page) => link(`#/${page.name}`, page.menu)),
  );
  const leave = button('Sign out', () =>
    signOut().catch((error) => modal('You are still signed in', failure(error))),
  );
  const header = el(
    'header',
    {},
    button('Skip to the page', () => main.focus(), { class: 'skip' }),
    el('a', { href: '#/', class: 'brand' }, el('img', { src: 'icon.svg', alt: '' }), 'Lootworks'),
    searchForm(),
    el('div', { class: 'account' }, el('span', {}, me().name), badge(me().role), leave),
    menu,
  );
  fill(document.body, header, main);
  addEventListener('hashchange', showPage);
  addEventListener('keydown', focusSearchOnSlash);
  showPage();
  return null;
}

fill(document.body, el('main', {}, loaded(signIn, showFrame)));
