// Reads and changes the address. It holds each page's filters, so a link shows the same view.
import { queryString } from './api.js';

export function currentRoute() {
  const address = new URL(location.hash.replace(/^#\/*/, '/'), location.origin);
  const [, page = '', id = ''] = location.hash ? address.pathname.split('/') : [];
  return { page, id: decodeURIComponent(id), query: address.searchParams };
}

/**
 * Puts the filters in the address, without drawing the page again.
 * @param {import('./forms.js').Values} filters
 */
export function keepFilters(filters) {
  history.replaceState(null, '', location.hash.split('?')[0] + queryString(filters));
}
