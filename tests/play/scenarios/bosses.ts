// Bosses: phases, reinforcements, loot, two servers, and a host that dies.

import assert from 'node:assert/strict';
import { Vec3 } from 'vec3';
import { goTo, healthOf, hold, middle, newPlot } from '../lib/body.ts';
import { spawnBoss, strike, strikeDown } from '../lib/fight.ts';
import type { Network } from '../lib/network.ts';
import type { Player } from '../lib/player.ts';
import type { Scenario } from '../lib/scenario.ts';
import type { ServerId } from '../lib/server.ts';
import { until } from '../lib/wait.ts';

interface Encounter {
  status: { state: string; host: string; phase: number; health: number };
  servers: string[];
  damagers?: { player: string }[];
}

/** Brings a player who hits hard, and whom no boss can kill. */
async function champion(network: Network, server: ServerId, place: Vec3): Promise<Player> {
  const player = await network.join(server, { physics: false });
  await player.console('gamemode @s creative');
  await hold(player, 'netherite_sword[enchantments={sharpness:100}]');
  await goTo(player, place.offset(3, 0, 0));
  return player;
}

const show = (network: Network, id: string) => network.cli<Encounter>('boss', 'show', id);

async function coinsOf(network: Network, player: Player): Promise<number> {
  return Number((await network.cli<{ coins?: string }>('coins', 'show', player.id)).coins ?? 0);
}

function namesNear(player: Player): string[] {
  return Object.values(player.bot.entities).map(
    (entity) => player.nameOf(entity) || `${entity.name}`,
  );
}

function onlyBody(player: Player, name: RegExp) {
  const bodies = Object.values(player.bot.entities).filter((one) => name.test(player.nameOf(one)));
  return bodies.length === 1 && bodies[0];
}

/** Returns the ids of the Tide Warden's encounters that are not over. */
async function wardens(network: Network): Promise<string[]> {
  type List = { encounters?: { id: string; status: { boss: string; state: string } }[] };
  const { encounters = [] } = await network.cli<List>('boss', 'encounters');
  return encounters
    .filter(({ status }) => status.boss === 'tide_warden.yml')
    .filter(({ status }) => status.state !== 'ENCOUNTER_STATE_OVER')
    .map(({ id }) => id);
}

/** Both servers may spawn it in the same instant. The later boss then yields to the earlier. */
function sharedWarden(network: Network, other: string): Promise<string> {
  return until('one warden with both servers', async () => {
    const [only, ...rivals] = await wardens(network);
    const alone = only !== undefined && only !== other && rivals.length === 0;
    return alone && (await show(network, only)).servers?.length === 2 && only;
  });
}

export const scenarios: Scenario[] = [
  {
    name: 'one boss is fought from both servers through three phases, and pays both players',
    async run(network) {
      const place = middle(newPlot());
      const [ana, bo] = await Promise.all([
        champion(network, 'a', place),
        champion(network, 'b', place),
      ]);
      const id = await spawnBoss(ana, 'share', 'ember_king 20', place);
      assert.ok(ana.chat.includes('The Ember King has left his forge.'));
      const [here, there] = await Promise.all([ana.entity(/Ember King/), bo.entity(/Ember King/)]);
      assert.equal(here.name, 'piglin_brute');
      await ana.until('his axe', () => here.equipment[0]?.name === 'golden_axe');
      await ana.until('his mount', () => here.vehicle?.name === 'hoglin');

      await strike(bo, there);
      await ana.until("Bo's hit", () => healthOf(here) < 350 && healthOf(here) === healthOf(there));
      await Promise.all([ana.entity(/Cinder Imp/), bo.entity(/Cinder Imp/)]);

      await strikeDown(ana, here);
      const ablaze = await bo.entity(/Ablaze/);
      const leftovers = () =>
        [ana, bo].flatMap(namesNear).filter((name) => /hoglin|Imp/.test(name));
      await ana.until('the mount and the imp to go', () => leftovers().length === 0);
      await strikeDown(bo, ablaze);
      await strikeDown(ana, await ana.entity(/Ashen King/));

      for (const player of [ana, bo]) {
        const fallen = await player.hears(/has fallen to/);
        assert.ok(fallen.includes(ana.name) && fallen.includes(bo.name), fallen);
        await until('the coins', async () => (await coinsOf(network, player)) === 500);
      }
      await bo.until('the body to go', () => !namesNear(bo).some((name) => /King/.test(name)));
      const deathCommand = new RegExp(`(${ana.name}|${bo.name}) has put out the Ember King`);
      const runs = () => [...ana.chat, ...bo.chat].filter((line) => deathCommand.test(line)).length;
      await ana.until('the death command', () => runs() > 0);
      assert.equal((await show(network, id)).status.state, 'ENCOUNTER_STATE_OVER');
      assert.equal(runs(), 1);
    },
  },
  {
    name: 'both servers join the one regional boss, which moves to its cellar and changes blocks',
    async run(network) {
      const hall = new Vec3(120.5, 40, -64.5);
      const [ana, bo] = await Promise.all([
        champion(network, 'a', hall),
        champion(network, 'b', hall),
      ]);
      // A warden may be left from before these servers started, and they do not save their blocks.
      const first = await sharedWarden(network, '');
      await bo.console(`boss remove ${first}`);
      const id = await sharedWarden(network, first);
      const here = await ana.until('one body', () => onlyBody(ana, /Tide Warden/));
      await bo.until('one body', () => onlyBody(bo, /Tide Warden/));
      // Blocks go to whichever server is the host at that moment.
      const gate = (player: Player) => player.bot.blockAt(hall.offset(0, 0, 6))?.name;
      await until('the bars', () => [ana, bo].some((player) => gate(player) === 'iron_bars'));

      await strikeDown(ana, here);
      await goTo(bo, new Vec3(122.5, 22, -64.5));
      const deep = await bo.entity(/Warden of the Deep/);
      assert.ok(deep.position.y < 24, `${deep.position}`);
      const host = (await show(network, id)).status.host === ana.server.id ? ana : bo;
      await host.until('the water', () => gate(host) === 'water');

      await bo.console(`boss remove ${id}`);
      await bo.until('the body to go', () => !deep.isValid);
    },
  },
  {
    name: 'a boss hunts a player and burns them, and a kill takes its mount and pays nothing',
    async run(network) {
      const place = middle(newPlot());
      const player = await network.join('a', { physics: false });
      await goTo(player, place.offset(1, 0, 0));
      const id = await spawnBoss(player, 'spawn', 'ember_king 20', place);
      const king = await player.entity(/Ember King/);
      const isBurning = () => ((player.bot.entity.metadata[0] as unknown as number) & 1) === 1;
      await player.until('flames', () => isBurning() && player.bot.health < 20);
      await strike(player, king);

      player.command(`boss kill ${id}`);
      await player.hears(/gone, with no loot/);
      await player.until(
        'an empty field',
        () => !namesNear(player).some((name) => /hoglin|King|Imp/.test(name)),
      );
      assert.equal(await coinsOf(network, player), 0);
    },
  },
  {
    name: 'the other server takes over when the host stops, and the host rejoins after its restart',
    alone: true,
    async run(network) {
      const place = middle(newPlot());
      const [ana, bo] = await Promise.all([
        champion(network, 'a', place),
        champion(network, 'b', place),
      ]);
      const id = await spawnBoss(ana, 'share', 'cinder_imp 30', place);
      const [here, there] = await Promise.all([ana.entity(/Cinder Imp/), bo.entity(/Cinder Imp/)]);
      await strike(ana, here);
      await bo.until("Ana's hit", () => healthOf(there) < 280);

      await ana.server.stop('SIGTERM');
      await until(
        'the takeover',
        async () => (await show(network, id)).status.host === bo.server.id,
      );
      await ana.server.start();
      await ana.join(ana.server);
      await goTo(ana, place.offset(3, 0, 0));
      const again = await ana.entity(/Cinder Imp/);
      await ana.until('its health', () => healthOf(again) === healthOf(there));

      await strike(ana, again);
      await strikeDown(bo, there);
      await ana.until('the body to go', () => !again.isValid);
      await until("Ana's coins", async () => (await coinsOf(network, ana)) === 25);
    },
  },
];
