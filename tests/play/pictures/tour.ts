// A bot opens each menu, and what it was sent is drawn into a folder.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Network } from '../lib/network.ts';
import { Player } from '../lib/player.ts';
import { BLADE, BOOK, CONFIRM, PICK, receive, SCRAP, SCROLL, TICKET, visit } from '../lib/plaza.ts';
import { draw } from './draw.ts';

const WORN_SWORD =
  'diamond_sword[damage=640,custom_name="Worn Sword",custom_data={PublicBukkitValues:{"elitemobs:elitemobsitem":1b,"elitemobs:elitelevel":12}}]';

export async function drawMenus(network: Network, folder: string): Promise<void> {
  const player = new Player('Alex', {});
  const shoot = async (name: string, ...patterns: RegExp[]) => {
    const explained = await player.until(`the menu for ${name}`, () => {
      const found = patterns.flatMap((pattern) => player.icons(pattern).slice(0, 1));
      return found.length === patterns.length && found;
    });
    const rows = (player.bot.currentWindow?.inventoryStart ?? 0) / 9;
    const picture = draw({ title: player.title(), rows, icons: player.icons(), explained });
    writeFileSync(join(folder, `${name}.svg`), picture);
    // The plugin lets a player act eight times a second.
    await player.bot.waitForTicks(20);
  };
  mkdirSync(folder, { recursive: true });
  await player.join(network.server('a'));
  await player.console('clear @s');
  await player.console('permit @s staff');
  await player.console(`give @s ${WORN_SWORD}`);
  await player.console('xp @s 1500');
  await network.cli('crate', 'give', 'vote', '5', player.id);
  await network.cli('coins', 'set', '25000', player.id);
  const blade = await receive(player, 'ember_blade', BLADE);

  await visit(player, 'Crates');
  await shoot('crates', /^Vote crate$/, /^Daily crate$/);
  await player.click(/^Vote crate$/);
  await shoot('crate', /^DIAMOND$/, /^Open/);

  await visit(
    player,
    'Enchanter',
    blade,
    await receive(player, 'book_sharpness', BOOK),
    await receive(player, 'elite_lucky_ticket', TICKET),
  );
  await shoot('enchanter', CONFIRM);
  await visit(player, 'Scrapper', blade, await receive(player, 'miners_pick', PICK));
  await shoot('scrapper', PICK, CONFIRM);
  await visit(
    player,
    'Repairman',
    await player.item(/^Worn Sword$/),
    await receive(player, 'elite_scrap_tiny', SCRAP),
  );
  await shoot('repairman', SCRAP, CONFIRM);
  await visit(player, 'Unbinder', blade, await receive(player, 'unbind_scroll', SCROLL));
  await shoot('unbinder', BLADE, CONFIRM);

  await network.cli('skills', 'set', 'LuckyFind', '3', player.id);
  player.command('skills');
  await player.click(/^Miner$/);
  await shoot('skills', /^Your skills$/, /^Your primary group$/);
  await player.click(/^Miner$/, 'right');
  await shoot('skill-group', /^Lucky ?Find/);
  await player.quit();
}
