// Skills: the menus, and each group's five effects as a client sees them.

import assert from 'node:assert/strict';
import type { Entity } from 'prismarine-entity';
import type { Vec3 } from 'vec3';
import {
  attack,
  bonusesOf,
  effectOf,
  goTo,
  healthOf,
  hold,
  lookAt,
  middle,
  newPlot,
  setBlock,
  sneak,
  summon,
  useItem,
  words,
} from '../lib/body.ts';
import type { Network } from '../lib/network.ts';
import type { Player } from '../lib/player.ts';
import type { Scenario } from '../lib/scenario.ts';
import { until } from '../lib/wait.ts';

/** An axe that is always recharged and deals 10 damage, together with the bare hand's own. */
const AXE = `iron_axe[attribute_modifiers=[
  {type:"attack_damage",id:"test:damage",amount:9,operation:"add_value",slot:"mainhand"},
  {type:"attack_speed",id:"test:speed",amount:1000,operation:"add_value",slot:"mainhand"}]]`.replace(
  /\s/g,
  '',
);
const SWIFTNESS = '[potion_contents={potion:"minecraft:swiftness"}]';

/** Brings a player who has a group and these levels to a plot of their own. */
async function adept(
  network: Network,
  group: string,
  levels: Record<string, number>,
): Promise<[Player, Vec3]> {
  const player = network.newPlayer({ physics: false });
  await player.join(network.server('a'));
  await network.cli('skills', 'select', group, player.id);
  await Promise.all(
    Object.entries(levels).map(([skill, level]) =>
      network.cli('skills', 'set', skill, `${level}`, player.id),
    ),
  );
  const plot = newPlot();
  await goTo(player, middle(plot));
  // The server has the loadout by the time that it has a menu that was asked for afterwards.
  player.command('skills');
  await player.menu(/Skills/);
  await player.closeMenu();
  return [player, plot];
}

async function companion(network: Network, place: Vec3): Promise<Player> {
  const player = await network.join('a', { physics: false });
  await goTo(player, place);
  return player;
}

async function use(player: Player, line: string, answer: RegExp): Promise<void> {
  player.forgetChat();
  player.command(`s ${line}`);
  await player.hears(answer);
}

/** Returns the health that one hit takes from a mob. */
async function damageOf(player: Player, mob: Entity): Promise<number> {
  const before = await player.until('its health', () => healthOf(mob));
  await attack(player, mob);
  await player.until('the hit', () => healthOf(mob) < before);
  return before - healthOf(mob);
}

/** Returns the health that the player loses to something. */
async function lossFrom(player: Player, harm: () => Promise<void>): Promise<number> {
  const before = player.bot.health;
  await harm();
  await player.until('the damage', () => player.bot.health < before);
  return before - player.bot.health;
}

function assertNear(actual: number, expected: number): void {
  assert.ok(Math.abs(actual - expected) < 0.01, `${actual} is not ${expected}`);
}

/** Does something until a skill with a chance has said that it acted. */
function untilLucky(
  player: Player,
  message: RegExp,
  attempt: () => Promise<void>,
): Promise<boolean> {
  return until(
    `${message}`,
    async () => {
      if (player.chat.some((line) => message.test(line))) return true;
      await attempt();
      return false;
    },
    180_000,
  );
}

async function fish(player: Player, water: Vec3): Promise<void> {
  await useItem(player, middle(water).offset(0, 0.9, 0));
  await player.hears(/A fish bites/);
  await useItem(player, water);
}

const ageOf = (player: Player, crop: Vec3) => Number(player.bot.blockAt(crop)?.getProperties().age);

export const scenarios: Scenario[] = [
  {
    name: 'a player selects a group, buys a level with XP, uses it, and the cooldown follows them',
    async run(network) {
      const player = await network.join('a');
      player.command('skills');
      assert.match((await player.icon(/Warrior/)).lore.join(), /may not select/);
      await player.console('permit @s lootworks.skills.warrior');
      await player.console('xp @s 119');
      player.command('skills');
      await player.click(/Left-click to select/);
      await player.icon(/Your primary group/);
      await player.click(/Your primary group/, 'right');
      assert.match((await player.icon(/Last Stand/)).lore.join(), /Costs 120 XP: 1 more/);

      await player.click(/War Cry/);
      await player.hears(/War Cry is now level 1, for 100 XP/);
      await player.icon(/War Cry 1\/10/);
      // 19 points are two levels and 3 of the next 11.
      assert.equal(player.bot.experience.level, 2);
      assertNear(player.bot.experience.progress, 3 / 11);

      await use(player, 'warcry', /Your war cry/);
      await player.until('the bonus', () => bonusesOf(player)[0] === 0.05);
      await player.join(network.server('b'));
      assert.deepEqual(bonusesOf(player), []);
      await until('the cooldown', async () => {
        player.command('skill WARCRY');
        return /ready in \d+ s/.test(await player.hears(/ready in|unavailable|war cry/));
      });
      assert.equal(player.chat.filter((line) => /Your war cry/.test(line)).length, 1);
    },
  },
  {
    name: 'the Warrior',
    async run(network) {
      const [player, plot] = await adept(network, 'Warrior', {
        BrutalStrength: 5,
        BattleFury: 4,
        ShieldWall: 10,
        WarCry: 6,
        LastStand: 10,
      });
      const friend = await companion(network, middle(plot).offset(2, 0, 0));
      await hold(player, AXE);
      const mob = await summon(player, 'skeleton', middle(plot).offset(0, 0, -2));
      assertNear(await damageOf(player, mob), 15);
      await attack(player, mob);
      await player.until('Battle Fury', () => bonusesOf(player).includes(0.2));

      await hold(friend, AXE);
      await hold(player, 'shield');
      const seen = await friend.until('the warrior', () => friend.bot.players[player.name]?.entity);
      assertNear(await lossFrom(player, () => attack(friend, seen)), 5);
      assertNear(await lossFrom(player, () => player.console('damage @s 12')), 6);
      await player.hears(/Last Stand/);

      await use(player, 'warcry', /Your war cry/);
      await friend.until('War Cry', () => bonusesOf(friend).includes(0.3));
      player.command('skills');
      await player.click(/Your primary group/);
      await friend.until(
        'the end of both bonuses',
        () => [player, friend].flatMap(bonusesOf).length === 0,
        5000,
      );
    },
  },
  {
    name: 'the Miner',
    async run(network) {
      const [player, plot] = await adept(network, 'Miner', {
        EfficientMining: 3,
        LuckyFind: 10,
        VeinMiner: 1,
        StoneSkin: 10,
        Geologist: 1,
      });
      await player.until('Haste III', () => effectOf(player, 'Haste')?.amplifier === 2);
      assertNear(await lossFrom(player, () => player.console('damage @s 8 explosion')), 4);

      await setBlock(player, plot.offset(3, -4, 2), 'diamond_ore');
      await setBlock(player, plot.offset(8, -4, 2), 'emerald_ore');
      await use(player, 'geologist', /within 7 blocks: 1\./);
      await player.hears(new RegExp(`Diamond Ore at ${words(plot.offset(3, -4, 2))}`));

      const ore = plot.offset(0, 0, 4);
      await untilLucky(player, /Lucky Find/, async () => {
        await setBlock(player, ore, 'gold_ore');
        await player.dig(ore.x, ore.y, ore.z);
      });
      await player.item(/RAW_GOLD/);

      // The last block is across the border of the chunk.
      const vein = [2, 1, 0, -1].map((x) => plot.offset(x, 0, 2));
      for (const block of vein) await setBlock(player, block, 'iron_ore');
      await sneak(player);
      const left = () => vein.map((block) => player.bot.blockAt(block)?.name).join();
      await player.dig(plot.x + 2, plot.y, plot.z + 2);
      await player.until('the vein', () => left() === 'air,air,air,iron_ore');
    },
  },
  {
    name: "a vein stops at the plaza's protection",
    async run(network) {
      const [player, plot] = await adept(network, 'Miner', { VeinMiner: 1 });
      const vein = [14, 13, 12].map((x) => plot.clone().set(x, 38, 5));
      await player.teleport(14.5, 40, 6.5);
      for (const block of vein) await setBlock(player, block, 'iron_ore');
      await sneak(player);
      await player.dig(14, 38, 5);
      const left = () => vein.map((block) => player.bot.blockAt(block)?.name).join();
      await player.until('the vein', () => left() === 'air,air,iron_ore');
    },
  },
  {
    name: 'the Healer',
    async run(network) {
      const [player, plot] = await adept(network, 'Healer', {
        Heal: 3,
        Regeneration: 2,
        Purify: 1,
        Blessing: 4,
        Resurrection: 2,
      });
      const friend = await companion(network, middle(plot).offset(2, 0, 0));
      await use(player, `heal ${friend.name}`, /would change nothing/);
      await friend.console('damage @s 10');
      await use(player, `heal ${friend.name}`, /You have healed/);
      await friend.until('the heal', () => friend.bot.health === 16);

      await friend.console('effect @s blindness 600');
      await friend.console('effect @s speed 600');
      await use(player, `purify ${friend.name}`, /You have purified/);
      await friend.until(
        'sight',
        () => !effectOf(friend, 'Blindness') && effectOf(friend, 'Speed'),
      );
      await use(player, 'regeneration', /wounds/);
      await player.until('Regeneration', () => effectOf(player, 'Regeneration')?.duration === 280);
      await use(player, 'blessing', /Your blessing/);
      await friend.until('Blessing', () => bonusesOf(friend).includes(0.2));

      // Mineflayer would press the respawn button at once.
      const client = friend.bot._client;
      const write = client.write.bind(client);
      client.write = (name, packet) =>
        name === 'client_command' ? undefined : write(name, packet);
      await friend.console('damage @s 100');
      await friend.until('death', () => friend.bot.health <= 0);
      await use(player, `resurrection ${friend.name}`, /brought .* back/);
      await friend.until('life', () => friend.bot.health >= 12 && friend.bot.health < 16);
    },
  },
  {
    name: 'the Assassin',
    async run(network) {
      const [player, plot] = await adept(network, 'Assassin', {
        Backstab: 5,
        ShadowStep: 1,
        Stealth: 1,
      });
      await hold(player, AXE);
      const mob = await summon(player, 'skeleton', middle(plot).offset(0, 0, -6));
      await lookAt(player, mob.position.offset(0, 1, 0));
      await use(player, 'shadowstep', /through the shadows/);
      await player.until('the step', () => player.bot.entity.position.z < mob.position.z);
      await use(player, 'stealth', /fade/);
      await player.until('Stealth', () => effectOf(player, 'Invisibility')?.duration === 240);
      assertNear(await damageOf(player, mob), 15);
      await player.until('the end of Stealth', () => !effectOf(player, 'Invisibility'), 5000);

      await network.cli('skills', 'set', 'CriticalStrike', '12', player.id);
      await network.cli('skills', 'set', 'PoisonBlade', '12', player.id);
      await goTo(player, middle(plot));
      const seen = { critical: false, poison: false };
      await until('a critical hit and poison', async () => {
        const target = await summon(player, 'skeleton', middle(plot).offset(0, 0, -2));
        const damage = await damageOf(player, target);
        seen.critical ||= damage > 17;
        seen.poison ||= effectOf(player, 'Poison', target)?.amplifier === 1;
        await attack(player, target);
        return seen.critical && seen.poison;
      });
    },
  },
  {
    name: 'the Fisherman',
    async run(network) {
      const [player, plot] = await adept(network, 'Fisherman', {
        QuickCatch: 10,
        LuckyCatch: 10,
        NetFishing: 4,
        DeepSeaAngler: 10,
        TreasureHunter: 10,
      });
      const water = plot.offset(4, -1, 0);
      await setBlock(player, water, 'water');
      await hold(player, 'fishing_rod');
      await use(player, 'netfish', /Cast your line first/);
      await useItem(player, middle(water).offset(0, 0.9, 0));
      await player.hears(/bite in 25 ticks/);
      await use(player, 'netfish', /hauls in 5 catches/);
      await player.until('the haul', () => player.count(/./) === 6);
      await useItem(player, water);

      await untilLucky(player, /Treasure Hunter/, () => fish(player, water));
      assert.ok(!player.chat.some((line) => /Deep Sea/.test(line)));
      await player.console(`biome ${words(water)} deep_ocean`);
      await untilLucky(player, /Deep Sea Angler/, () => fish(player, water));
      await untilLucky(player, /Lucky Catch/, () => fish(player, water));
      await player.item(/NAME_TAG|SADDLE|NAUTILUS_SHELL/);
    },
  },
  {
    name: 'the Farmer',
    async run(network) {
      const [player, plot] = await adept(network, 'Farmer', {
        GreenThumb: 6,
        BountifulHarvest: 10,
        AnimalBreeder: 10,
        Rancher: 10,
        Fertilizer: 4,
      });
      const crop = plot.offset(4, 0, 0);
      await setBlock(player, crop.offset(0, -1, 0), 'farmland');
      await hold(player, 'wheat_seeds');
      await player.useBlock(crop.x, crop.y - 1, crop.z);
      assert.equal(
        await player.until('growth', () => ageOf(player, crop) > 0 && ageOf(player, crop)),
        7,
      );
      await untilLucky(player, /Bountiful Harvest/, async () => {
        await player.dig(crop.x, crop.y, crop.z);
        await setBlock(player, crop, 'wheat[age=7]');
      });
      await player.item(/^WHEAT\b/);

      const carrots = plot.offset(0, 0, 3);
      await setBlock(player, carrots, 'carrots[age=1]');
      await hold(player, 'bone_meal', 3);
      await player.useBlock(carrots.x, carrots.y, carrots.z);
      await player.until(
        'the bone meal',
        () => ageOf(player, carrots) === 5 && player.count(/BONE_MEAL/) === 2,
      );

      await hold(player, 'wheat', 2);
      const cow = await summon(player, 'cow', middle(plot).offset(-3, 0, 0));
      await player.useEntity(cow);
      await player.useEntity(await summon(player, 'cow', middle(plot).offset(0, 0, -3)));
      await player.hears(/grown in 900 s/);
      await hold(player, AXE);
      await attack(player, cow);
      await attack(player, cow);
      await player.hears(/Rancher/);
      await player.item(/BEEF/);
    },
  },
  {
    name: 'the Alchemist',
    async run(network) {
      const [player, plot] = await adept(network, 'Alchemist', {
        SplashExpert: 10,
        EfficientBrewing: 10,
        ReagentSaver: 10,
        PotionMastery: 3,
        DurationExtender: 5,
      });
      await hold(player, 'sugar', 64);
      const stands = Array.from({ length: 12 }, (_, i) =>
        plot.offset((i % 6) - 3, 0, i < 6 ? 4 : -4),
      );
      for (const stand of stands) await setBlock(player, stand, 'brewing_stand');
      await untilLucky(player, /Reagent Saver/, async () => {
        for (const { x, y, z } of stands) await player.useBlock(x, y, z);
      });
      await player.hears(/ready in 160 ticks/);

      // Two blocks from the splash, the game gives half of its 3,600 ticks.
      await hold(player, `splash_potion${SWIFTNESS}`);
      await useItem(player, middle(plot.offset(2, 0, 0)));
      await player.until('the splash', () => effectOf(player, 'Speed')?.duration === 2700);
      await hold(player, `lingering_potion${SWIFTNESS}`);
      await useItem(player, middle(plot.offset(7, 0, 0)));
      const isWide = (entity: Entity) =>
        entity.name === 'area_effect_cloud' && (entity.metadata[8] as unknown) === 4.5;
      await player.until('a wide cloud', () => player.bot.nearestEntity(isWide));

      await hold(player, `potion${SWIFTNESS}`);
      await use(player, 'extendduration', /lasts longer/);
      await useItem(player, plot);
      // 3,600 ticks, half as long again from the extension, and then 15% more.
      await player.until('the potion', () => effectOf(player, 'Speed')?.duration === 6210);
      assert.equal(effectOf(player, 'Speed')?.amplifier, 2);
    },
  },
];
