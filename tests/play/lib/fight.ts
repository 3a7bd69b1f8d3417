// Spawning bosses and fighting them.

import type { Entity } from 'prismarine-entity';
import type { Vec3 } from 'vec3';
import { attack, goTo } from './body.ts';
import type { Player } from './player.ts';
import { until } from './wait.ts';

/** Spawns a boss such as "cinder_imp 5" as this player, and returns the encounter's id. */
export async function spawnBoss(
  player: Player,
  verb: string,
  boss: string,
  at: Vec3,
): Promise<string> {
  await player.console('permit @s lootworks.boss.admin');
  player.command(`boss ${verb} ${boss} world,${at.x},${at.y},${at.z}`);
  return (await player.hears(/^The boss has spawned as /)).split(' ').at(-1) as string;
}

/** Steps up to a body, or to what it rides, and hits it once. */
export async function strike(player: Player, body: Entity): Promise<void> {
  await goTo(player, (body.vehicle ?? body).position.offset(1, 0, 0));
  await attack(player, body);
}

/** Hits a body until the client is told that it is gone. */
export async function strikeDown(player: Player, body: Entity): Promise<void> {
  await until(`the end of ${player.nameOf(body)}`, async () => {
    if (!body.isValid) return true;
    await strike(player, body);
    return false;
  });
}
