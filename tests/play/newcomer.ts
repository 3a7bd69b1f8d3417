// Does what deploy/play tells a new player to do, on the servers that it has started at $LW_PORT.

import { Player } from './lib/player.ts';
import { useCrate } from './lib/plaza.ts';
import { Server } from './lib/server.ts';

const player = new Player('Newcomer', {});
await player.join(new Server('a', {}));
player.command('tw crate give vote 5');
await player.hears(/That makes 5/);
await player.join(new Server('b', {}));
await useCrate(player, 'vote');
console.log(await player.hears(/^You won/));
await player.quit();
