/* Runs the doctor's checks in order. */
#include "operations/cluster/doctor.h"

#include "game/contracts.h"
#include "operations/cluster/checkup.h"
#include "operations/workers.h"

bool lw_doctor(struct lw_call *call, struct lw_doctor_request request,
               struct lw_doctor_report *report)
{
    struct checkup checkup = {.call = call,
                              .arena = call->arena,
                              .settings = call->session->settings,
                              .on_finding = request.on_finding};
    *report = checkup.report;
    if (!lw_workers_chosen(call, request.workers, &checkup.workers))
        return false;
    checkup_dice(&checkup);
    checkup_kafka(&checkup);
    checkup_redis(&checkup);
    checkup_workers(&checkup);
    for (size_t i = 0; i < checkup.workers.count; i++)
        if (checkup.has_topics && lw_text_equal(checkup.workers.items[i], lw_mailbox_contract.name))
            checkup_mailbox(&checkup);
    if (checkup.has_topics) {
        checkup_realms(&checkup);
        checkup_pauses(&checkup);
    }
    if (checkup.kafka != NULL)
        rd_kafka_destroy(checkup.kafka);
    *report = checkup.report;
    return true;
}
