// Deliveries, languages, limits on a player, and a cluster that is away.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { BLADE, receive, SCRAP, useCrate } from '../lib/plaza.ts';
import type { Scenario } from '../lib/scenario.ts';

export const scenarios: Scenario[] = [
  {
    name: 'what was sent to a player who is away arrives at the next join, once',
    async run(network) {
      const player = await network.join('a');
      await player.quit();
      await network.cli('item', 'give', 'elite_scrap_tiny', '150', player.name);
      await player.join(network.server('b'));
      await player.item(SCRAP);
      await player.join(network.server('a'));
      player.command('mailbox');
      await player.hears(/^Nothing is waiting/);
      assert.deepEqual(
        player.items().map(({ amount }) => amount),
        [64, 64, 22],
      );
    },
  },
  {
    name: 'a Portuguese client reads Portuguese',
    async run(network) {
      const player = await network.join('a', { locale: 'pt_br' });
      player.command('tw crate give vote');
      await player.hears(/^Você não/);
    },
  },
  {
    name: "a player's words are shown as they are, and a flood of commands is slowed",
    async run(network) {
      const player = await network.join();
      player.command('fragments pay <red>&cNobody 1');
      await player.hears(/^No player matches <red>&cNobody\.$/);
      for (let sent = 0; sent < 45; sent++) player.command('coins');
      await player.hears(/^Slow down/);
    },
  },
  {
    name: 'with no cluster the server starts, tells its players, and takes nothing',
    alone: true,
    async run(network) {
      const player = await network.join('a');
      const blade = await receive(player, 'ember_blade', BLADE);
      const mute = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
      await once(mute, 'listening');
      try {
        await player.server.stop('SIGTERM');
        await player.server.start({ brokers: `127.0.0.1:${(mute.address() as AddressInfo).port}` });
        await player.join(player.server);
        await useCrate(player, 'vote');
        await player.hears(/unavailable for the moment|^No answer came/);
        assert.deepEqual(player.items(), [blade]);
      } finally {
        await player.server.stop('SIGKILL');
        mute.close();
      }
    },
  },
];
