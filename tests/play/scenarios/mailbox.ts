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
    name: "a delivery's items, XP and commands are given in order",
    async run(network) {
      const player = await network.join();
      const item = {
        material: 'SHIELD',
        amount: 1,
        name: '&bAegis',
        components: '{"minecraft:damage":5}',
      };
      const goods = [
        { item },
        { xpPoints: 100 },
        { consoleCommand: `say ${player.name} first` },
        { playerCommand: 'echo second' },
      ];
      await network.send('mailbox', player.id, { deposit: { goods } });
      await player.hears(new RegExp(`${player.name} first$`));
      await player.hears(/^second$/);
      assert.deepEqual([player.items(/^Aegis$/)[0]?.damage, player.xpPoints()], [5, 100]);
    },
  },
  {
    name: 'a player is told of an open case at the join, and gets what staff pay for it',
    async run(network) {
      const player = await network.join('a');
      const openCase = {
        cause: { code: 'MALFORMED', message: 'A test.' },
        goods: [{ item: { material: 'CAKE', amount: 1 } }],
      };
      await network.send('mailbox', player.id, { openCase });
      await player.join(network.server('b'));
      const id =
        (await player.hears(/^Something of yours is waiting for staff/)).split(' ').at(-1) ?? '';
      await network.cli('cases', 'resolve', id, 'pay', '--reason', 'test');
      await player.item(/^CAKE$/);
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
