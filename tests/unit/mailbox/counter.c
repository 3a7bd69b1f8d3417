/* The mailbox on a testbed. */
#include "tests/unit/mailbox/counter.h"

struct testbed *counter_open(void)
{
    struct testbed *bed = testbed_open();
    testbed_start(bed, &mailbox_worker);
    return bed;
}

Deposit *diamonds(struct testbed *bed, uint32_t amount)
{
    Deposit *deposit = LW_NEW(&bed->arena, Deposit);
    LW_APPEND(&bed->arena, deposit->goods, deposit->n_goods,
              lw_good_item(&bed->arena, lw_item_new(&bed->arena, "DIAMOND", amount)));
    return deposit;
}

ClaimPlayer *claim_as(struct testbed *bed, const char *name)
{
    ClaimPlayer *claim = LW_NEW(&bed->arena, ClaimPlayer);
    claim->name = LW_BORROW(name);
    return claim;
}

ResolveCase *resolution(struct testbed *bed, const char *case_id, CaseResolution how)
{
    ResolveCase *body = LW_NEW(&bed->arena, ResolveCase);
    body->case_id = LW_BORROW(case_id);
    body->resolution = how;
    body->reason = "ticket 41";
    return body;
}

const char *owe(struct testbed *bed)
{
    return REPLY(ASK(bed, diamonds(bed, 1), .server = "shop"), Deposited)->delivery_id;
}

void join(struct testbed *bed, const char *server)
{
    assert_applied(ASK(bed, claim_as(bed, ""), .server = server, .request_id = ""));
}

const Handover *held_by_a(struct testbed *bed)
{
    join(bed, "a");
    owe(bed);
    require(NOTICE(bed, "a", Handover) != NULL);
    return NOTICE(bed, "a", Handover);
}

static bool is_taken(struct testbed *bed, const char *server, const void *body)
{
    return !REPLY(ASK(bed, body, .server = server, .request_id = ""), HandoverAnswer)->ignored;
}

bool confirm(struct testbed *bed, const char *server, const Handover *handover)
{
    ConfirmDelivery *body = LW_NEW(&bed->arena, ConfirmDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    return is_taken(bed, server, body);
}

bool release(struct testbed *bed, const char *server, const Handover *handover)
{
    ReleaseDelivery *body = LW_NEW(&bed->arena, ReleaseDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    return is_taken(bed, server, body);
}

bool doubt(struct testbed *bed, const char *server, const Handover *handover)
{
    DoubtDelivery *body = LW_NEW(&bed->arena, DoubtDelivery);
    body->delivery_id = handover->delivery_id;
    body->handover = handover->handover;
    body->cause = LW_NEW(&bed->arena, Refusal);
    body->cause->code = "CANNOT_GIVE";
    return is_taken(bed, server, body);
}

const MailboxPage *listed(struct testbed *bed)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, ListMailbox), .server = "desk"), MailboxPage);
}

const CasePage *open_cases(struct testbed *bed)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, ListCases), .subject = "cases"), CasePage);
}

const Case *the_only_case(struct testbed *bed)
{
    const CasePage *page = open_cases(bed);
    require(page->n_cases == 1);
    ShowCase *show = LW_NEW(&bed->arena, ShowCase);
    show->case_id = page->cases[0]->case_id;
    return REPLY(ASK(bed, show, .subject = page->cases[0]->subject), Case);
}

void resolve(struct testbed *bed, const char *case_id, CaseResolution how)
{
    assert_applied(ASK(bed, resolution(bed, case_id, how), .server = "desk", .actor = "admin"));
}

size_t handover_count(const struct testbed *bed)
{
    size_t count = 0;
    for (size_t i = 0; i < bed->last.result_count; i++)
        count += LW_BODY(bed->last.results[i].envelope, Handover) != NULL;
    return count;
}

const char *fact_of(const AuditEvent *event, const char *name)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            return event->facts[i]->value;
    return "";
}
