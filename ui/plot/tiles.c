/* A grid of scatter panels. */
#include "ui/plot/canvas.h"

enum { LEAST_WIDTH = 16, LEAST_HEIGHT = 6, GUTTER = 2 };

void ui_draw_tiles(ui_canvas *canvas, ui_rect rect)
{
    ui_scene fitting = *canvas->scene;
    int across = 1, down = 1;
    for (; fitting.n_panels > 1; fitting.n_panels--, across = down = 1) {
        across = (int)ui_scene_tiles_across(&fitting, rect.width / (2.0 * rect.height));
        down = (int)ds_ceil_div(fitting.n_panels, (size_t)across);
        if (rect.width / across >= LEAST_WIDTH && rect.height / down >= LEAST_HEIGHT)
            break;
    }
    ui_hits *first = canvas->hits, others = {0};
    for (int i = 0; i < (int)fitting.n_panels; i++) {
        const int width = (rect.width + GUTTER) / across, height = rect.height / down;
        canvas->hits = i ? &others : first;
        if (i && !ui_hits_reset(&others, first->n))
            canvas->arena.failed = true;
        else
            ui_draw_scatter(canvas, fitting.panels[i],
                            (ui_rect){rect.x + i % across * width, rect.y + i / across * height,
                                      width - GUTTER, height});
    }
    canvas->hits = first;
    ui_hits_free(&others);
}
