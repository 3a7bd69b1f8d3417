// One bot of the kill run. It plays, hops between the servers, and quits in mid-action.

import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dice } from '../lib/dice.ts';
import type { Network } from '../lib/network.ts';
import { Disconnected, type Player } from '../lib/player.ts';
import type { Server } from '../lib/server.ts';
import { until } from '../lib/wait.ts';
import { ACTIVITIES, type Actor, RUBBLE } from './activities.ts';
import { add, type Goods, kindOfStack, XP } from './books.ts';

/** The only goods that the cluster does not deliver. The console gives them before the first kill. */
const STARTING_XP = 500_000;
const INVENTORY_SLOTS = 36;
const ACTION_PATIENCE_MS = 45_000;
/** What a player may be told after a crash or a hop, in place of an action's outcome. */
const TRY_LATER =
  /^(This is unavailable|You are already opening|Finish your challenge|The opening ended|No answer came|Your XP changed|That offer has changed|You no longer have|Your inventory is full)/;

/** Emits "moved on a" or "moved on b" as it sees a stake leave or a delivery arrive there. */
export class Roamer extends EventEmitter implements Actor {
  readonly player: Player;
  readonly network: Network;
  readonly number: number;
  readonly dice: Dice;
  readonly moves = { a: 0, b: 0 };
  hops = 0;
  quits = 0;
  stalls = 0;
  #isStopped = false;
  /** What was counted and then cleared, to make room for what did not fit. */
  #setAside: Goods = new Map();

  constructor(network: Network, number: number, dice: Dice) {
    super();
    this.player = network.newPlayer({ physics: false });
    this.network = network;
    this.number = number;
    this.dice = dice;
  }

  /** The hop at the end proves that the XP is saved. */
  async prepare(): Promise<void> {
    await this.player.join(this.network.server(this.number % 2 ? 'a' : 'b'));
    await this.player.console(`xp @s ${STARTING_XP}`);
    await this.network.cli('coins', 'give', '1000000000', this.player.id);
    await this.player.console('permit @s lootworks.skills.fisherman');
    await this.network.cli('skills', 'select', 'Fisherman', this.player.id);
    await this.visitOtherServer();
  }

  async roam(): Promise<void> {
    for (let turn = this.number; !this.#isStopped; turn++) {
      const activity = ACTIVITIES[turn % ACTIVITIES.length] as (actor: Actor) => Promise<void>;
      try {
        if (!this.player.isOnline || this.dice.oneIn(6)) await this.#hop();
        await this.#act(activity);
      } catch (error) {
        if (!(error instanceof Disconnected) && this.player.isOnline && this.player.server.isUp)
          throw error;
      }
    }
  }

  stop(): void {
    this.#isStopped = true;
  }

  async #hop(): Promise<void> {
    const other = this.#otherServer();
    const server = await until(
      'a server to be up',
      () => [other, this.player.server].find((one) => one.isUp),
      300_000,
    );
    await this.#join(server);
    if (server === other) this.hops++;
  }

  visitOtherServer(): Promise<void> {
    return this.#join(this.#otherServer());
  }

  #otherServer(): Server {
    return this.network.server(this.player.server.id === 'a' ? 'b' : 'a');
  }

  async #join(server: Server): Promise<void> {
    await this.player.join(server);
    const client: EventEmitter = this.player.bot._client;
    let before = this.#belongings();
    const look = () => {
      const now = this.#belongings();
      if (now === before) return;
      before = now;
      this.moves[server.id]++;
      this.emit(`moved on ${server.id}`);
    };
    client.on('set_player_inventory', look).on('experience', look);
  }

  #belongings(): string {
    const { inventory, experience } = this.player.bot;
    const stacks = inventory.items().filter(({ name }) => name.toUpperCase() !== RUBBLE);
    return `${experience.points} ${experience.progress} ${stacks.map(({ name, count }) => name + count)}`;
  }

  /** One action in four is cut short: at a random moment, or just as goods move. */
  async #act(activity: (actor: Actor) => Promise<void>): Promise<void> {
    const { player, dice } = this;
    const moved = `moved on ${player.server.id}`;
    const quit = () => {
      if (player.isOnline) this.quits++;
      void player.quit();
    };
    let hasStalled = false;
    const giveUp = () => {
      hasStalled = true;
      void player.quit();
    };
    await player.closeMenu();
    player.command('warp plaza');
    await player.sync();
    player.forgetChat();
    const { bot } = player;
    const heed = (line: string) => {
      if (TRY_LATER.test(line)) void player.quit();
    };
    bot.on('messagestr', heed);
    const timers = [setTimeout(giveUp, ACTION_PATIENCE_MS)];
    const plan = dice.below(8);
    if (plan === 0) timers.push(setTimeout(quit, dice.below(1500)));
    if (plan === 1) this.once(moved, quit);
    try {
      await activity(this);
    } catch (error) {
      if (hasStalled) {
        this.stalls++;
        console.error(`Gave up on ${activity.name}: ${(error as Error).message}`);
      }
      throw error;
    } finally {
      timers.forEach(clearTimeout);
      this.off(moved, quit);
      bot.off('messagestr', heed);
    }
    // The plugin lets a player act eight times a second.
    await sleep(200);
  }

  /** Returns what the bot sees that it has, less what the cluster never gave it. */
  async goods(): Promise<Goods> {
    const { player } = this;
    // Whatever did not fit is put in the inventory at the next join.
    while (player.bot.inventory.items().length === INVENTORY_SLOTS) {
      for (const stack of player.items()) add(this.#setAside, kindOfStack(stack), stack.amount);
      await player.console('clear @s');
      await this.visitOtherServer();
    }
    const goods = new Map(this.#setAside);
    for (const stack of player.items()) add(goods, kindOfStack(stack), stack.amount);
    add(goods, XP, player.xpPoints() - STARTING_XP);
    goods.delete(RUBBLE);
    return goods;
  }
}
