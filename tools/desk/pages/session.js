// Who is signed in. A call that finds the session ended asks for the token, and is then repeated,
// so that nothing typed is lost.
import { ApiError, queryString, send } from './api.js';
import { el } from './dom.js';
import { field, form, input, modal } from './forms.js';

/** @type {Session | undefined} */
let session;
/** @type {Promise<void> | undefined} Shared by all the calls that wait for it. */
let renewal;

// These only decide what is shown. The server checks the role of every request.
const rolesThatMay = {
  read: ['support', 'analyst', 'admin'],
  support: ['support', 'admin'],
  analyse: ['analyst', 'admin'],
  runEvents: ['admin'],
};

/** @typedef {keyof typeof rolesThatMay} Right */

export function me() {
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}

/** @param {Right} right */
export function may(right) {
  return rolesThatMay[right].includes(me().role);
}

/** @returns {Promise<Session | undefined>} */
async function readSession() {
  try {
    return await (await send('GET', 'session')).json();
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) return undefined;
    throw error;
  }
}

/** @returns {Promise<Session>} */
function askForToken() {
  return new Promise((resolve) => {
    const token = input('token', {
      type: 'password',
      required: true,
      autocomplete: 'current-password',
    });
    const signIn = form(
      'Sign in',
      [
        el(
          'p',
          { class: 'muted' },
          session
            ? 'Your session has ended. Sign in again to carry on where you were.'
            : 'An administrator makes your token with “lootworks desk token add”.',
        ),
        field('Token', token),
      ],
      async () => {
        await send('POST', 'session', { token: token.value });
        const started = await readSession();
        if (!started) throw new Error('The browser did not keep the cookie. Use HTTPS.');
        dialog.removeEventListener('close', reopen);
        dialog.close();
        dialog.remove();
        resolve(started);
      },
    );
    const dialog = modal('Sign in to the Lootworks desk', signIn, 'sign-in');
    // Escape closes any dialog, but nothing behind this one works without it.
    const reopen = () => document.body.appendChild(dialog).showModal();
    dialog.addEventListener('close', reopen);
  });
}

/** Returns once somebody is signed in. */
export function signIn() {
  renewal ??= (async () => {
    const started = (await readSession()) ?? (await askForToken());
    if (session && (started.name !== session.name || started.role !== session.role)) {
      // One person's unfinished change must not be sent in another's name.
      location.reload();
      await new Promise(() => {});
    }
    session = started;
  })().finally(() => {
    renewal = undefined;
  });
  return renewal;
}

export async function signOut() {
  session = await readSession();
  if (session) await send('DELETE', 'session', undefined, session.csrf_token);
  location.replace(location.pathname);
}

/**
 * @param {string} method
 * @param {string} endpoint
 * @param {object} [body]
 */
export async function call(method, endpoint, body) {
  try {
    return await send(method, endpoint, body, me().csrf_token);
  } catch (error) {
    // The CSRF token changes when another tab signs in.
    const ended =
      error instanceof ApiError && (error.status === 401 || error.code === 'BAD_CSRF_TOKEN');
    if (!ended) throw error;
    await signIn();
    return send(method, endpoint, body, me().csrf_token);
  }
}

/**
 * @template T
 * @param {string} endpoint
 * @param {Record<string, string | null | undefined>} query
 * @returns {Promise<T>}
 */
export async function get(endpoint, query = {}) {
  return (await call('GET', endpoint + queryString(query))).json();
}

/**
 * @param {string} endpoint
 * @param {object} body
 * @returns {Promise<Api['Action']>}
 */
export async function post(endpoint, body) {
  return (await call('POST', endpoint, body)).json();
}
