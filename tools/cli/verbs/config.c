/* `config show`. */
#include "cli/call.h"

static bool show(struct cli_call *call)
{
    json_t *values = json_object();
    cli_put(call, "settings", values);
    cli_print(call, "%-32s %-28s %s\n", "Setting", "Value", "Source");
    for (size_t i = 0; i < call->settings->value_count; i++) {
        const struct lw_setting_value *value = &call->settings->values[i];
        cli_print(call, "%-32s %-28s %s\n", value->name, *value->text != '\0' ? value->text : "-",
                  value->source);
        json_object_set_new(values, value->name,
                            json_pack("{s:o, s:o}", "value", lw_json_string(value->text), "source",
                                      lw_json_string(value->source)));
    }
    return true;
}

CLI_TOPIC(config, "Cluster",
          {
              .words = "config show",
              .summary = "Show each cluster setting and where it comes from",
              .help = "A secret is shown only as the name of its file.",
              .examples = {"config show", "config show --config /etc/lootworks --json"},
              .reach = CLI_LIVE,
              .settings = {"--"},
              .run = show,
          });
