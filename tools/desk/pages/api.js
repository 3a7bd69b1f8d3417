// Calls the desk's API. Paths are relative, so a proxy may serve the desk under a prefix.

// Longer than the desk waits for the cluster, so that the desk's own answer comes first.
const TIMEOUT_MS = 90_000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if no answer came.
   * @param {{code: string, message: string, line?: number}} error
   */
  constructor(status, error) {
    super(error.message);
    this.status = status;
    this.code = error.code;
    this.line = error.line;
  }
}

/**
 * Whether a change may have been made in spite of this error.
 * @param {unknown} error
 */
export function outcomeUnknown(error) {
  return !(error instanceof ApiError) || error.status === 0 || error.status >= 500;
}

/**
 * Whether the desk refused the caller before it looked at the request.
 * @param {unknown} error
 */
export function turnedAway(error) {
  return error instanceof ApiError && [401, 403, 429].includes(error.status);
}

/**
 * The fields that have a value, as "?a=1&b=2" or "".
 * @param {Record<string, string | null | undefined>} fields
 */
export function queryString(fields) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) if (value) query.set(name, value);
  return query.size > 0 ? `?${query}` : '';
}

/**
 * A template tag that escapes each value as one part of a path.
 * @param {TemplateStringsArray} parts
 * @param {string[]} values
 */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/**
 * Returns the response if it is a success, and otherwise throws an ApiError.
 * @param {string} method
 * @param {string} endpoint The path after /v1/.
 * @param {object} [body]
 * @param {string | null} [csrfToken]
 */
export async function send(method, endpoint, body, csrfToken) {
  const response = await fetch(`v1/${endpoint}`, {
    method,
    headers: { 'Content-Type': 'application/json', 'X-CSRF-Token': csrfToken ?? '' },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new ApiError(0, { code: 'NO_ANSWER', message: 'The desk did not answer.' });
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const answer = await response.json().catch(() => null);
  const message = `The desk answered with the status ${response.status}.`;
  throw new ApiError(response.status, answer?.error ?? { code: 'BAD_ANSWER', message });
}
