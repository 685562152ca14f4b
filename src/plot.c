#include "src/cli.h"

#include "src/choice.h"

ds_status cli_plot(const cli_call *call, ds_task *task)
{
    size_t view;
    DS_TRY(cli_choose(ui_view_name, "plot", call->operands[0], task, &view));
    ui_display display = call->display;
    display.file = call->out;
    return ui_plot(ui_view_name(view), &call->source, &call->config, &call->options, &display,
                   stdout, task);
}
