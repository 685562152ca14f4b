#include "src/cli.h"

ds_status cli_explore(const cli_call *call, ds_task *task)
{
    return ui_explore(&call->source, &call->config, &call->options, &call->display, task);
}
