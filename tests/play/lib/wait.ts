// Waiting for a condition.

import { setTimeout as sleep } from 'node:timers/promises';

/** Long, because a busy machine must not fail a test. Only a failure takes this much time. */
export const PATIENCE_MS = 60_000;

type Nothing = undefined | null | false;

/** Returns the probe's first answer that is not undefined, null or false. */
export async function until<T>(
  what: string,
  probe: () => T | Nothing | Promise<T | Nothing>,
  patienceMs = PATIENCE_MS,
): Promise<T> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const answer = await probe();
    if (answer !== undefined && answer !== null && answer !== false) return answer;
    if (Date.now() > deadline) throw new Error(`Waited ${patienceMs / 1000} s for ${what}.`);
    await sleep(20);
  }
}
