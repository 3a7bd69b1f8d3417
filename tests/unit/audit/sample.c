/* A small sound log, and files to put it in. */
#include "tests/unit/audit/sample.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/json.h"
#include "tests/support/disk.h"

#define NOON_MS 1772366400000LL
#define SWORD(revision)                                                             \
    "{'item':{'material':'DIAMOND_SWORD','amount':1,'elite':true,'name':'&6Ember'," \
    "'serial':'sword-1','revision':" #revision "}}"
#define RODS "{'item':{'material':'BLAZE_ROD','amount':4}}"
#define STEP(kind, delivery) "{'kind':'DELIVERY_STEP_KIND_" kind "','deliveryId':'" delivery "'"
#define FLOW(kind, good) "{'kind':'FLOW_KIND_" kind "','good':" good

struct lw_arena arena;
struct lw_dice_keys sample_keys;

/* clang-format off */
static const char *const lines[LINE_COUNT] = {
    [COINS_GIVEN] =
        "'worker':'enchant','subject':'@ann','sequence':1,'command':'give_coins',"
        "'requestId':'order-1','serverId':'shop','actor':'webstore',"
        "'movements':[{'ledger':'coins','delta':1000,'balance':1000,'reason':'grant'}]",
    [SWORD_STAKED] =
        "'worker':'enchant','subject':'@ann','sequence':2,'command':'attempt_enchant',"
        "'requestId':'attempt-1','serverId':'survival','outcome':'challenge',"
        "'facts':[{'name':'challenge','value':'enchant:@ann:2:1'}],'diceKeyId':'k1',"
        "'rolls':[{'purpose':'enchant','firstCounter':0,'values':[@roll],'picks':[1],"
                  "'chances':[0,1],'labels':['success','challenge']}],"
        "'movements':[{'ledger':'coins','delta':-100,'balance':900,'reason':'enchant'}],"
        "'flows':[" FLOW("STAKED", SWORD(0)) "}," FLOW("HELD", SWORD(0)) "}]",
    [CHALLENGE_WON] =
        "'worker':'enchant','subject':'@ann','sequence':3,'command':'end_challenge',"
        "'requestId':'end-1','serverId':'arena','outcome':'success',"
        "'facts':[{'name':'challenge','value':'enchant:@ann:2:1'}],"
        "'flows':[" FLOW("UNHELD", SWORD(0)) "}," FLOW("CONSUMED", SWORD(0)) "},"
                    FLOW("CREATED", SWORD(1)) "}," FLOW("DELIVERED", SWORD(1)) ",'player':'@ann'}],"
        "'sent':[{'worker':'mailbox','subject':'@ann','requestId':'enchant:@ann:3:1',"
                 "'command':'deposit'}]",
    [SWORD_DEPOSITED] =
        "'worker':'mailbox','subject':'@ann','sequence':1,'command':'deposit',"
        "'origin':'enchant','requestId':'enchant:@ann:3:1',"
        "'deliverySteps':[" STEP("DEPOSITED", "delivery:@ann:1") ",'goods':[" SWORD(1) "]}]",
    [BOSS_SPAWNED] =
        "'worker':'boss','subject':'fight-1','sequence':1,'command':'spawn','outcome':'spawned',"
        "'facts':[{'name':'boss','value':'king.yml'}]",
    [BOSS_DIED] =
        "'worker':'boss','subject':'fight-1','sequence':2,'command':'hit','outcome':'died',"
        "'facts':[{'name':'boss','value':'king.yml'},{'name':'duration_ms','value':'61500'},"
                 "{'name':'damagers','value':'2'},{'name':'damager','value':'@bob 70'}],"
        "'flows':[" FLOW("CREATED", RODS) "}," FLOW("DELIVERED", RODS) ",'player':'@ann'},"
                    FLOW("CREATED", "{'xpPoints':30}") "},"
                    FLOW("DELIVERED", "{'xpPoints':30}") ",'player':'@bob'}],"
        "'sent':[{'worker':'mailbox','subject':'@ann','requestId':'boss:fight-1:2:1',"
                 "'command':'deposit'},"
                "{'worker':'mailbox','subject':'@bob','requestId':'boss:fight-1:2:2',"
                 "'command':'deposit'}]",
    [ANNS_LOOT_DEPOSITED] =
        "'worker':'mailbox','subject':'@ann','sequence':2,'command':'deposit',"
        "'origin':'boss','requestId':'boss:fight-1:2:1',"
        "'deliverySteps':[" STEP("DEPOSITED", "delivery:@ann:2") ",'goods':[" RODS "]}]",
    [BOBS_LOOT_DEPOSITED] =
        "'worker':'mailbox','subject':'@bob','sequence':1,'command':'deposit',"
        "'origin':'boss','requestId':'boss:fight-1:2:2',"
        "'deliverySteps':[" STEP("DEPOSITED", "delivery:@bob:1") ",'goods':[{'xpPoints':30}]}]",
    [ANN_JOINED] =
        "'worker':'mailbox','subject':'@ann','sequence':3,'command':'claim_player',"
        "'serverId':'survival','deliverySteps':["
            STEP("HANDED_OVER", "delivery:@ann:1") ",'handover':1,'serverId':'survival'},"
            STEP("HANDED_OVER", "delivery:@ann:2") ",'handover':1,'serverId':'survival'}],"
        "'sent':[{'worker':'mailbox','subject':'name:ann','requestId':'mailbox:@ann:3:1',"
                 "'command':'record_name'}]",
    [NAME_RECORDED] =
        "'worker':'mailbox','subject':'name:ann','sequence':1,'command':'record_name',"
        "'origin':'mailbox','requestId':'mailbox:@ann:3:1',"
        "'facts':[{'name':'player','value':'@ann'}]",
    [SWORD_CONFIRMED] =
        "'worker':'mailbox','subject':'@ann','sequence':4,'command':'confirm_delivery',"
        "'serverId':'survival','deliverySteps':["
            STEP("CONFIRMED", "delivery:@ann:1") ",'handover':1,'serverId':'survival'}]",
    [LOOT_IN_DOUBT] =
        "'worker':'mailbox','subject':'@ann','sequence':5,'command':'wake:delivery',"
        "'outcome':'case_opened','caseIds':['mailbox:@ann:5:1'],"
        "'facts':[{'name':'cause','value':'LEASE_ENDED'}],'deliverySteps':["
            STEP("IN_DOUBT", "delivery:@ann:2") ",'handover':1,'serverId':'survival',"
            "'caseId':'mailbox:@ann:5:1'}]",
    [GROUP_PICKED] =
        "'worker':'skills','subject':'@bob','sequence':1,'command':'select_skill_group',"
        "'requestId':'pick-1','facts':[{'name':'group','value':'Miner'}],"
        "'movements':[{'ledger':'group','id':'Miner','delta':1,'balance':1,'reason':'select'}]",
};
/* clang-format on */

const char *replaced(const char *text, const char *old, const char *new)
{
    assert_contains(text, old);
    return lw_text_fill(&arena, text, &(struct lw_token){old, new}, 1);
}

void sample_append(struct sample *sample, const char *line)
{
    LW_APPEND(&arena, sample->lines, sample->count, line);
}

struct sample sample_new(void)
{
    if (sample_keys.count == 0)
        assert_null(lw_dice_keys_add(&sample_keys, "k1", lw_text_bytes("a secret for a test")));
    struct sample sample = {0};
    for (long long i = 0; i < LINE_COUNT; i++)
        sample_append(&sample, lw_text_format(&arena, "{'decidedAtMs':%lld,%s}",
                                              NOON_MS + i * 60000, lines[i]));
    return sample;
}

static const char *as_json(const char *line)
{
    struct lw_dice dice;
    lw_dice_init(&dice, &sample_keys.keys[0], "enchant", ANN);
    const struct lw_token tokens[] = {
        {"'", "\""},
        {"@ann", ANN},
        {"@bob", BOB},
        {"@roll", lw_text_format(&arena, "%.17g", lw_dice_roll(&dice, 0))},
    };
    return lw_text_fill(&arena, line, tokens, LW_COUNT(tokens));
}

const AuditEvent *sample_event(const char *line)
{
    const char *error = NULL;
    const AuditEvent *event =
        lw_json_parse(&arena, LW_DESCRIPTOR(AuditEvent), lw_text_bytes(as_json(line)), &error);
    if (event == NULL)
        fail_msg("%s in %s", error, line);
    return event;
}

static const char *folder;

static void remove_folder(void)
{
    disk_remove_folder(folder);
}

const char *scratch_path(const char *name)
{
    if (folder == NULL) {
        folder = disk_make_folder(&arena);
        require(atexit(remove_folder) == 0);
    }
    char *path = lw_text_format(&arena, "%s/%s", folder, name);
    for (char *slash = path + strlen(folder) + 1; (slash = strchr(slash, '/')) != NULL; slash++)
        mkdir(lw_arena_copy(&arena, path, (size_t)(slash - path)), 0700);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return disk_write(scratch_path(name), text);
}

const char *scratch_read(const char *path)
{
    struct stat status;
    require(stat(path, &status) == 0);
    FILE *file = fopen(path, "r");
    require(file != NULL);
    char *text = LW_ALLOC(&arena, char, (size_t)status.st_size + 1);
    assert_int_equal(fread(text, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    return text;
}

const char *sample_file(struct sample sample)
{
    const char *text = "";
    for (size_t i = 0; i < sample.count; i++)
        if (sample.lines[i] != NULL)
            text = lw_text_format(&arena, "%s%s\n", text, as_json(sample.lines[i]));
    return scratch_write("sample.jsonl", text);
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text += strlen(part))
        count++;
    return count;
}
