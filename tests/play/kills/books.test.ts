import assert from 'node:assert/strict';
import { test } from 'node:test';
import type { Row } from '../lib/audit.ts';
import { differences, isMoving, owed, totals } from './books.ts';

const good = (flow: string, amount: number, more: Partial<Row> = {}): Row => ({
  ...{ entry: 'good', worker: 'mailbox', good: 'DIAMOND', flow, amount },
  ...more,
});
const sword = (flow: string, revision: number) =>
  good(flow, 1, { good: 'SWORD', serial: 's', revision });
const step = (name: string): Row => ({
  entry: 'delivery',
  worker: 'mailbox',
  step: name,
  delivery_id: 'd',
});
const judge = (rows: Row[], seen: Record<string, number>) =>
  totals(differences(owed(rows), new Map(Object.entries(seen))));

test('a player has what was deposited, less what was staked', () => {
  const rows = [good('created', 5), good('delivered', 5), good('deposited', 5), good('staked', 2)];
  assert.deepEqual(judge(rows, { DIAMOND: 3 }), { lost: 0, duplicated: 0 });
  assert.deepEqual(judge(rows, {}), { lost: 3, duplicated: 0 });
  assert.deepEqual(judge(rows, { DIAMOND: 5, DIRT: 1 }), { lost: 0, duplicated: 3 });
});

test('a copy counts even after it was spent', () => {
  assert.deepEqual(judge([sword('deposited', 0), sword('staked', 0), sword('staked', 0)], {}), {
    lost: 0,
    duplicated: 1,
  });
});

test('an old revision does not make up for a new one', () => {
  const rows = [sword('deposited', 0), sword('staked', 0), sword('deposited', 1)];
  assert.deepEqual(judge(rows, { 'SWORD s revision 0': 1 }), { lost: 1, duplicated: 1 });
});

test('an item gets its serial as it is first staked', () => {
  const rows = [good('deposited', 2, { good: 'SWORD' }), sword('staked', 0), sword('deposited', 1)];
  assert.deepEqual(judge(rows, { SWORD: 1, 'SWORD s revision 1': 1 }), { lost: 0, duplicated: 0 });
});

test('a stake that the cluster keeps is lost', () => {
  const rows = [sword('deposited', 0), sword('staked', 0), sword('held', 0)];
  assert.deepEqual(judge(rows, {}), { lost: 1, duplicated: 0 });
  assert.equal(isMoving(rows), true);
  assert.equal(isMoving([...rows, sword('unheld', 0)]), false);
});

test('a delivery moves until it is confirmed', () => {
  assert.equal(isMoving([step('deposited'), step('handed_over')]), true);
  assert.equal(isMoving([step('deposited'), step('confirmed'), step('ignored')]), false);
});
