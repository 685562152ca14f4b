/* What the mouse does on a plot. */
#include "ui/app.h"

void ui_point(ui_app *app, ui_mouse mouse)
{
    if (mouse.action == UI_MOUSE_WHEEL_UP || mouse.action == UI_MOUSE_WHEEL_DOWN) {
        ui_execute(app, mouse.action == UI_MOUSE_WHEEL_UP ? "zoom in" : "zoom out");
        return;
    }
    const int32_t row = app->hits.n ? ui_hits_nearest(&app->hits, mouse.x, mouse.y) : UI_NO_ROW;
    if (row != UI_NO_ROW)
        app->state.cursor = (int32_t)app->model.scope->samples[row];
    ui_app_changed(app);
}
