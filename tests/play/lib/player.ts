// A player: a mineflayer bot that may leave and join again, and what it has seen.

import { createHash } from 'node:crypto';
import { type EventEmitter, once } from 'node:events';
import mineflayer, { type Bot } from 'mineflayer';
import type { Entity } from 'prismarine-entity';
import type { Item } from 'prismarine-item';
import { Vec3 } from 'vec3';
import type { Server } from './server.ts';
import { learnEnchantments, matches, readStack, readText, type Stack } from './stack.ts';
import { PATIENCE_MS, until } from './wait.ts';

export interface PlayerOptions {
  /** The client's language, such as "pt_br". */
  locale?: string;
  /** False saves CPU: the bot then neither falls nor walks. */
  physics?: boolean;
}

/** What a wait throws once the connection has ended. */
export class Disconnected extends Error {}

const CUSTOM_NAME = 2;

/** The id that a server in offline mode gives to a name. */
export function idOf(name: string): string {
  const hash = createHash('md5').update(`OfflinePlayer:${name}`).digest();
  hash.writeUInt8((hash.readUInt8(6) & 0x0f) | 0x30, 6);
  hash.writeUInt8((hash.readUInt8(8) & 0x3f) | 0x80, 8);
  return hash.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export class Player {
  readonly name: string;
  /** Every line of chat and of the action bar, through all visits. */
  readonly chat: string[] = [];
  /** The connection of this visit, or of the last one. */
  bot!: Bot;
  server!: Server;
  isOnline = false;
  #options: PlayerOptions;
  #heard = 0;
  #syncs = 0;

  constructor(name: string, options: PlayerOptions) {
    this.name = name;
    this.#options = options;
  }

  get id(): string {
    return idOf(this.name);
  }

  /** Leaves the server that it is on, if any. Returns once the inventory is loaded. */
  async join(server: Server): Promise<void> {
    await this.quit();
    const bot = mineflayer.createBot({
      host: '127.0.0.1',
      port: server.port,
      version: '26.1',
      auth: 'offline',
      username: this.name,
      viewDistance: 2,
      physicsEnabled: this.#options.physics ?? true,
      checkTimeoutInterval: 120_000,
      logErrors: false,
      hideErrors: true,
    });
    learnEnchantments(bot);
    this.bot = bot;
    this.server = server;
    this.isOnline = true;
    this.#heard = this.chat.length;
    const note = (line: string) => void this.chat.push(line);
    bot.on('messagestr', note);
    bot.on('kicked', (reason) => note(`Kicked: ${readText(bot, reason)}`));
    bot.on('error', (error) => note(`Error: ${error.message}`));
    (bot._client as EventEmitter).on('action_bar', ({ text }) => note(`${readText(bot, text)}`));
    bot.on('end', () => {
      if (this.bot === bot) this.isOnline = false;
    });
    bot.once('inject_allowed', () => {
      // This server accepts a dig of any speed, and mineflayer's own sum fails on an enchanted tool.
      setImmediate(() => Object.assign(bot, { digTime: () => 50 }));
    });
    await this.hears(/^Welcome to server/);
    if (this.#options.locale) bot.setSettings({ locale: this.#options.locale } as never);
    await this.until('the ground', () => bot.blockAt(bot.entity.position));
    await this.sync();
  }

  /** Closes the connection at once, whatever is going on. */
  async quit(): Promise<void> {
    if (this.isOnline) {
      const ended = once(this.bot._client, 'end').catch(() => {});
      this.bot._client.socket.destroy();
      await ended;
      this.isOnline = false;
    }
  }

  /** As `until`, but it gives up once the player is disconnected. */
  until<T>(
    what: string,
    probe: () => T | undefined | null | false,
    patienceMs?: number,
  ): Promise<T> {
    const bot = this.bot;
    const check = () => {
      const answer = probe();
      if (!answer && !(this.isOnline && this.bot === bot)) {
        throw new Disconnected(`${this.name} was disconnected before ${what}: ${this.chat.at(-1)}`);
      }
      return answer;
    };
    return until(`${what}, as ${this.name}`, check, patienceMs);
  }

  /** Types a command, with or without its slash. */
  command(line: string): void {
    this.bot._client.write('chat_command', { command: line.replace(/^\//, '') });
  }

  /** Runs a command as the console, with this player's name for @s, and waits until it has run. */
  async console(line: string): Promise<void> {
    const mark = `${this.name}-${++this.#syncs}`;
    const from = this.server.log.length;
    this.server.console(line.replaceAll('@s', this.name));
    this.server.console(`echo ${mark}`);
    await this.until(`the console to run '${line}'`, () =>
      this.server.log.slice(from).some((text) => text.endsWith(mark)),
    );
    await this.sync();
  }

  /** Waits until the server has handled all that this player sent, and its answers have come. */
  async sync(): Promise<void> {
    const mark = `sync-${++this.#syncs}`;
    const from = this.chat.length;
    this.command(`echo ${mark}`);
    await this.until('an echo', () => this.chat.includes(mark, from));
    const index = this.chat.indexOf(mark, from);
    this.chat.splice(index, 1);
    if (this.#heard > index) this.#heard--;
  }

  /** Waits for a line of chat that came after the one that the last call found. */
  hears(pattern: RegExp, patienceMs?: number): Promise<string> {
    const probe = () => {
      const index = this.chat.findIndex((line, at) => at >= this.#heard && pattern.test(line));
      if (index < 0) return undefined;
      this.#heard = index + 1;
      return this.chat[index];
    };
    return this.until(`a message like ${pattern}`, probe, patienceMs);
  }

  /** Makes `hears` ignore all that has been said so far. */
  forgetChat(): void {
    this.#heard = this.chat.length;
  }

  /** Returns the whole inventory, with the slots of the player's own window. */
  items(pattern = /./): Stack[] {
    return this.#read(this.bot.inventory.slots).filter((stack) => matches(stack, pattern));
  }

  count(pattern: RegExp): number {
    return this.items(pattern).reduce((sum, stack) => sum + stack.amount, 0);
  }

  /** Waits until the inventory has such a stack. */
  item(pattern: RegExp, patienceMs?: number): Promise<Stack> {
    return this.until(`an item like ${pattern}`, () => this.items(pattern)[0], patienceMs);
  }

  /** Works the points out from the level and the bar, as the game does. */
  xpPoints(): number {
    const { level, progress } = this.bot.experience;
    const at = (n: number) => {
      if (n <= 16) return n * n + 6 * n;
      return n <= 31 ? 2.5 * n * n - 40.5 * n + 360 : 4.5 * n * n - 162.5 * n + 2220;
    };
    return at(level) + Math.round(progress * (at(level + 1) - at(level)));
  }

  /** Returns the lines that the tab key offers to make of this one. */
  async complete(text: string): Promise<string[]> {
    const answer = once(this.bot._client, 'tab_complete', {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    this.bot._client.write('tab_complete', { transactionId: 1, text });
    const [{ start, matches: offers }] = await answer;
    return offers.map(({ match }: { match: string }) => text.slice(0, start) + match);
  }

  /** Returns the title of the open menu, or "". */
  title(): string {
    const window = this.bot.currentWindow;
    return window ? readText(this.bot, window.title).toString() : '';
  }

  /** Returns the icons of the open menu. */
  icons(pattern = /./): Stack[] {
    const window = this.bot.currentWindow;
    const slots = window?.slots.slice(0, window.inventoryStart) ?? [];
    return this.#read(slots).filter((stack) => matches(stack, pattern));
  }

  /** Waits until the open menu has such an icon. */
  icon(pattern: RegExp, patienceMs?: number): Promise<Stack> {
    return this.until(`an icon like ${pattern}`, () => this.icons(pattern)[0], patienceMs);
  }

  /** Waits for a menu with such a title, and returns its icons. */
  async menu(title: RegExp, patienceMs?: number): Promise<Stack[]> {
    const isShown = () => title.test(this.title()) && this.icons().length > 0;
    await this.until(`a menu like ${title}`, isShown, patienceMs);
    return this.icons();
  }

  /** Clicks a slot of the open window, or waits for an icon and clicks that. */
  async click(target: number | RegExp, button: 'left' | 'right' = 'left', mode = 0): Promise<void> {
    this.sendClick(
      typeof target === 'number' ? target : (await this.icon(target)).slot,
      button,
      mode,
    );
    await this.sync();
  }

  /** Predicts nothing, as mineflayer's own click would, so the bot knows only what it is sent. */
  sendClick(slot: number, button: 'left' | 'right' = 'left', mode = 0): void {
    this.bot._client.write('window_click', {
      windowId: this.bot.currentWindow?.id ?? 0,
      stateId: 0,
      slot,
      mouseButton: button === 'left' ? 0 : 1,
      mode,
      changedSlots: [],
      cursorItem: undefined,
    });
  }

  /** Returns where a stack of the player's own is shown under the open menu. */
  slotUnderMenu(stack: Stack): number {
    const start = (this.bot.currentWindow ?? this.bot.inventory).inventoryStart;
    return stack.slot - this.bot.inventory.inventoryStart + start;
  }

  clickOwn(stack: Stack): Promise<void> {
    return this.click(this.slotUnderMenu(stack));
  }

  async closeMenu(): Promise<void> {
    const window = this.bot.currentWindow;
    if (window) {
      this.bot._client.write('close_window', { windowId: window.id });
      this.bot.currentWindow = null;
    }
    await this.sync();
  }

  /** Returns an entity's custom name, or "". */
  nameOf(entity: Entity): string {
    const name = entity.metadata[CUSTOM_NAME];
    return name ? readText(this.bot, name).toString() : '';
  }

  /** Waits for an entity with such a custom name, and returns the nearest. */
  entity(name: RegExp, patienceMs?: number): Promise<Entity> {
    const probe = () => this.bot.nearestEntity((entity) => name.test(this.nameOf(entity)));
    return this.until(`an entity named ${name}`, probe, patienceMs);
  }

  /** Has the console move the player, and waits for the ground there. */
  async teleport(x: number, y: number, z: number): Promise<void> {
    const place = new Vec3(x, y, z);
    await this.console(`tp @s ${x.toFixed(2)} ${y.toFixed(2)} ${z.toFixed(2)}`);
    await this.until(`the ground at ${place}`, () => this.bot.blockAt(place));
  }

  /** Right-clicks an entity, which must be within reach. */
  async useEntity(entity: Entity): Promise<void> {
    const location = { x: 0, y: 0, z: 0 };
    this.bot._client.write('use_entity', {
      target: entity.id,
      hand: 'main_hand',
      location,
      sneaking: false,
    });
    await this.sync();
  }

  /** Right-clicks the top of a block. With a block in the hand, that places it. */
  async useBlock(x: number, y: number, z: number): Promise<void> {
    this.bot._client.write('block_place', {
      ...{ hand: 0, location: { x, y, z }, direction: 1, cursorX: 0.5, cursorY: 1, cursorZ: 0.5 },
      ...{ insideBlock: false, worldBorderHit: false, sequence: 0 },
    });
    await this.sync();
  }

  /** Breaks a block, if the server lets it. */
  async dig(x: number, y: number, z: number): Promise<void> {
    const [started, finished] = [0, 2];
    for (const status of [started, finished]) {
      this.bot._client.write('block_dig', { status, location: { x, y, z }, face: 1, sequence: 0 });
    }
    await this.sync();
  }

  #read(slots: (Item | null)[]): Stack[] {
    return slots.flatMap((item) => (item ? [readStack(this.bot, item)] : []));
  }
}
