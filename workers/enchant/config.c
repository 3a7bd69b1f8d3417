/* Reads the enchant worker's settings. */
#include "workers/enchant/config.h"

#define OWN_FILE "enchant.yml"
#define ECONOMY_FILE "EliteMobs/EconomySettings.yml"
#define TICKET_MULTIPLIER_MAX 1e6

enum {
    TIMEOUT_DEFAULT_SECONDS = 60,
    TIMEOUT_MIN_SECONDS = 3,
    TIMEOUT_MAX_SECONDS = 24 * 60 * 60,
    TEMPLATE_MAX_BYTES = 1024,
    CURRENCY_NAME_MAX_BYTES = 100,
};

static const char *const economy_names[] = {
    [ECONOMY_LEDGER] = "ledger",
    [ECONOMY_OUTSIDE] = "outside",
};

static void read_own_file(struct lw_loader *loader, struct enchant_config *config)
{
    const struct lw_yaml *root = lw_loader_read(loader, OWN_FILE);
    config->economy = (enum economy)lw_yaml_choice(root, "economy", ECONOMY_LEDGER, economy_names,
                                                   LW_COUNT(economy_names));
    /* A key that is misspelt may be `economy`. */
    lw_yaml_refuse_unknown(root, "challengeTimeoutSeconds");
    if (root == NULL ? lw_loader_has(loader, OWN_FILE) : lw_yaml_error_count(root) > 0)
        config->economy = ECONOMY_UNKNOWN;
    config->challenge_timeout_ms =
        1000 * lw_yaml_int(root, "challengeTimeoutSeconds", TIMEOUT_DEFAULT_SECONDS,
                           TIMEOUT_MIN_SECONDS, TIMEOUT_MAX_SECONDS);
}

static void read_odds(struct enchant_config *config, const struct lw_yaml *root)
{
    config->chances = (struct enchant_chances){
        .ticket_multiplier =
            lw_yaml_number(root, "luckyTicketMultiplier", 2, 0, TICKET_MULTIPLIER_MAX),
        .critical = lw_yaml_fraction(root, "criticalFailureChanceV2", 0.01),
        .challenge = lw_yaml_fraction(root, "challengeChance", 0.3),
    };
    config->loss_destroys_chance =
        lw_yaml_fraction(root, "criticalFailureChanceDuringChallengeChance", 0.1);
    if (config->chances.ticket_multiplier < 1)
        lw_yaml_warn(lw_yaml_at(root, "luckyTicketMultiplier"),
                     "With a multiplier below 1, a lucky ticket lowers the chance of success.");
}

static bool is_word(const struct lw_yaml *root, const char *key, const char *word)
{
    return lw_text_equal_any_case(lw_yaml_word(root, key, ""), word);
}

/* The plugin also reads successAnnouncement as a switch, so a message may be "true" or "false". */
static const char *read_message(struct lw_arena *arena, const struct lw_yaml *root, const char *key,
                                const char *fallback)
{
    if (is_word(root, key, "true"))
        return fallback;
    if (is_word(root, key, "false"))
        return "";
    const char *text = lw_yaml_text(root, key, fallback);
    if (strlen(text) > TEMPLATE_MAX_BYTES)
        lw_yaml_warn(lw_yaml_at(root, key), "The message is cut to %d bytes.", TEMPLATE_MAX_BYTES);
    return lw_text_clip(arena, text, TEMPLATE_MAX_BYTES);
}

static void read_messages(struct lw_arena *arena, struct enchant_config *config,
                          const struct lw_yaml *root)
{
    config->announces = lw_yaml_bool(root, "announceImportantEnchantments",
                                     !is_word(root, "successAnnouncement", "false"));
    config->messages = (struct enchant_messages){
        .cannot_pay = read_message(
            arena, root, "insufficientFundsMessage",
            "&cEnchanting $itemName&c costs $price $currencyName, and you have $currentAmount."),
        .paid = read_message(arena, root, "newFundsMessage",
                             "&fYou paid $price $currencyName, which leaves $currentAmount."),
        .success = read_message(arena, root, "successAnnouncement",
                                "&a$player made $itemName&a stronger still!"),
        .challenge = read_message(arena, root, "challengeAnnouncement",
                                  "&6$player must beat a boss to enchant $itemName&6!"),
        .critical = read_message(arena, root, "criticalFailureAnnouncement",
                                 "&c$itemName&c shattered in the hands of $player!"),
    };
}

static void read_special_items(struct lw_loader *loader, struct enchant_config *config)
{
    const struct lw_yaml *root = lw_loader_read(loader, LW_SPECIAL_ITEMS_FILE);
    read_odds(config, root);
    config->odds_are_valid = root == NULL ? !lw_loader_has(loader, LW_SPECIAL_ITEMS_FILE)
                                          : lw_yaml_error_count(root) == 0;
    read_messages(loader->arena, config, lw_yaml_lenient(root));
    lw_yaml_warn_misspelt(root, "dropSpecialLoot bossChanceToDrop normalChanceToDrop "
                                "enchantedBookWeightedDropChance criticalFailureChance");
}

const void *enchant_config_load(struct lw_loader *loader)
{
    struct enchant_config *config = LW_ALLOC(loader->arena, struct enchant_config, 1);
    config->catalog = lw_catalog_load(loader);
    read_own_file(loader, config);
    read_special_items(loader, config);

    const struct lw_yaml *economy = lw_yaml_lenient(lw_loader_read(loader, ECONOMY_FILE));
    config->currency_name =
        lw_text_clip(loader->arena, lw_yaml_word(economy, "currencyName", "Elite Coins"),
                     CURRENCY_NAME_MAX_BYTES);
    return config;
}
