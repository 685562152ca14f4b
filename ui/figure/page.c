#include "ui/figure/page.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

enum { MOST_PIXELS = 150000000, MOST_PIXELS_A_SIDE = 32000, PNG_HEADER_BYTES = 33 };

static cairo_t *context_on(cairo_surface_t *surface)
{
    cairo_t *cr = cairo_create(surface);
    cairo_surface_destroy(surface);
    /* Hinted widths would differ from one format and resolution to the next. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
    return cr;
}

static cairo_t *pixels_over(ui_box box, double dpi)
{
    const double across = fmax(1, round(box.width * dpi / 72)),
                 down = fmax(1, round(box.height * dpi / 72));
    cairo_t *cr =
        context_on(cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)across, (int)down));
    cairo_set_source_rgb(cr, 1, 1, 1);
    cairo_paint(cr);
    cairo_scale(cr, across / box.width, down / box.height);
    cairo_translate(cr, -box.x, -box.y);
    return cr;
}

static cairo_status_t collect(void *out, const unsigned char *bytes, unsigned length)
{
    ds_text_append(out, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

void ui_paper_init(ui_paper *paper, ui_figure_format format, double dpi)
{
    paper->format = format;
    paper->dpi = dpi;
    paper->ruler = pixels_over((ui_box){0, 0, 1, 1}, 72);
}

ds_status ui_paper_open(ui_paper *paper, double width, double height, ds_text *out, ds_task *task)
{
    const double across = width * paper->dpi / 72, down = height * paper->dpi / 72;
    if (across * down > MOST_PIXELS || fmax(across, down) > MOST_PIXELS_A_SIDE)
        return ds_fail(task, DS_EUSAGE,
                       "a figure of %.0f by %.0f pixels is too large: lower its size or dpi",
                       across, down);
    paper->width = width, paper->height = height, paper->out = out;
    if (paper->format == UI_PNG) {
        paper->cr = pixels_over((ui_box){0, 0, width, height}, paper->dpi);
        return DS_OK;
    }
    cairo_surface_t *surface =
        paper->format == UI_PDF ? cairo_pdf_surface_create_for_stream(collect, out, width, height)
                                : cairo_svg_surface_create_for_stream(collect, out, width, height);
    if (paper->format == UI_PDF)
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR,
                                       "demescope " DS_VERSION);
    else
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
    paper->cr = context_on(surface);
    ui_paper_fill(paper, (ui_box){0, 0, width, height}, UI_WHITE);
    return DS_OK;
}

static void put_big_endian(unsigned char *at, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (unsigned char)(value >> (24 - 8 * i));
}

/* cairo leaves out the pHYs chunk, from which a journal's checks read the resolution. */
static cairo_status_t write_png(ui_paper *paper)
{
    ds_text png = {0};
    const cairo_status_t status =
        cairo_surface_write_to_png_stream(cairo_get_target(paper->cr), collect, &png);
    unsigned char chunk[21] = {0, 0, 0, 9, 'p', 'H', 'Y', 's', [16] = 1};
    const uint32_t per_metre = (uint32_t)lround(paper->dpi / 0.0254);
    put_big_endian(chunk + 8, per_metre);
    put_big_endian(chunk + 12, per_metre);
    put_big_endian(chunk + 17, (uint32_t)crc32(0, chunk + 4, 13));
    if (png.length > PNG_HEADER_BYTES) {
        ds_text_append(paper->out, png.bytes, PNG_HEADER_BYTES);
        collect(paper->out, chunk, sizeof chunk);
        ds_text_append(paper->out, png.bytes + PNG_HEADER_BYTES, png.length - PNG_HEADER_BYTES);
    }
    paper->failed |= png.failed;
    ds_text_free(&png);
    return status;
}

static void add_svg_text(ui_paper *paper)
{
    ds_text *out = paper->out;
    const char *last_tag = memrchr(ds_text_string(out), '<', out->length);
    if (last_tag)
        out->length = (size_t)(last_tag - out->bytes);
    ds_text_printf(out,
                   "<g font-family=\"Arial,Helvetica,'Liberation Sans',sans-serif\" "
                   "text-rendering=\"geometricPrecision\">\n%s</g>\n</svg>\n",
                   ds_text_string(&paper->svg_text));
}

ds_status ui_paper_finish(ui_paper *paper, ds_task *task)
{
    cairo_surface_t *surface = cairo_get_target(paper->cr);
    cairo_status_t status = cairo_status(paper->cr);
    if (status == CAIRO_STATUS_SUCCESS && paper->format == UI_PNG)
        status = write_png(paper);
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    if (paper->format == UI_SVG)
        add_svg_text(paper);
    if (paper->failed || paper->arena.failed || paper->out->failed || paper->svg_text.failed ||
        paper->plain.failed || status == CAIRO_STATUS_NO_MEMORY)
        return ds_no_memory(task, "the figure");
    if (status != CAIRO_STATUS_SUCCESS)
        return ds_fail(task, DS_EIO, "cannot draw the figure: %s", cairo_status_to_string(status));
    return DS_OK;
}

void ui_paper_free(ui_paper *paper)
{
    cairo_destroy(paper->cr);
    cairo_destroy(paper->ruler);
    ds_text_free(&paper->svg_text);
    ds_text_free(&paper->plain);
    ds_arena_free(&paper->arena);
}

void ui_paper_begin_pixels(ui_paper *paper, ui_box box)
{
    if (paper->format == UI_PNG)
        return;
    paper->layer = box;
    paper->vectors = paper->cr;
    paper->cr = pixels_over(box, paper->dpi);
}

void ui_paper_end_pixels(ui_paper *paper)
{
    if (!paper->vectors)
        return;
    cairo_t *pixels = paper->cr, *cr = paper->vectors;
    cairo_surface_t *image = cairo_get_target(pixels);
    paper->cr = cr;
    paper->vectors = NULL;
    if (cairo_status(pixels) == CAIRO_STATUS_SUCCESS) {
        cairo_save(cr);
        cairo_translate(cr, paper->layer.x, paper->layer.y);
        cairo_scale(cr, paper->layer.width / cairo_image_surface_get_width(image),
                    paper->layer.height / cairo_image_surface_get_height(image));
        cairo_set_source_surface(cr, image, 0, 0);
        cairo_paint(cr);
        cairo_restore(cr);
    } else {
        paper->failed = true;
    }
    cairo_destroy(pixels);
}

void ui_paper_ink(ui_paper *paper, uint32_t rgb)
{
    cairo_set_source_rgb(paper->cr, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0,
                         (rgb & 255) / 255.0);
}

void ui_paper_fill(ui_paper *paper, ui_box box, uint32_t rgb)
{
    ui_paper_ink(paper, rgb);
    cairo_rectangle(paper->cr, box.x, box.y, box.width, box.height);
    cairo_fill(paper->cr);
}

void ui_paper_frame(ui_paper *paper, ui_box box)
{
    cairo_rectangle(paper->cr, box.x, box.y, box.width, box.height);
    ui_paper_stroke(paper, UI_INK, 0.5);
}

void ui_paper_segment(ui_paper *paper, double x0, double y0, double x1, double y1)
{
    cairo_move_to(paper->cr, x0, y0);
    cairo_line_to(paper->cr, x1, y1);
}

void ui_paper_stroke(ui_paper *paper, uint32_t rgb, double width)
{
    ui_paper_ink(paper, rgb);
    cairo_set_line_width(paper->cr, width);
    cairo_stroke(paper->cr);
}

uint32_t ui_paper_rgb(ui_color color)
{
    return ui_color_rgb(color, true);
}

uint32_t ui_paper_blend(uint32_t from, uint32_t to, double share)
{
    uint32_t rgb = 0;
    for (int shift = 0; shift < 24; shift += 8)
        rgb |= (uint32_t)lround((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share)
               << shift;
    return rgb;
}

uint32_t ui_paper_text_rgb(ui_color color)
{
    const uint32_t rgb = ui_paper_rgb(color);
    const double luma = 0.3 * (rgb >> 16) + 0.59 * (rgb >> 8 & 255) + 0.11 * (rgb & 255);
    return luma > 115 ? ui_paper_blend(0, rgb, 115 / luma) : rgb;
}

/* Heatmaps keep the screen's hues, but run evenly from the white of the paper. */
uint32_t ui_paper_scale_rgb(const ui_scale *scale, double value)
{
    static const uint32_t diverging[] = {0x0b3268, 0x3f86c0, 0xb3d3e8, 0xffffff,
                                         0xfbcca8, 0xe0703c, 0x7d0f14};
    static const uint32_t sequential[] = {0xffffff, 0xd6d3ec, 0x9d94cc, 0x6b4fa3, 0x350a69};
    uint32_t steps[UI_SCALE_STEPS];
    const uint32_t *ramp = scale->family == UI_DIVERGING    ? diverging
                           : scale->family == UI_SEQUENTIAL ? sequential
                                                            : steps;
    const size_t n = ramp == diverging    ? DS_COUNT(diverging)
                     : ramp == sequential ? DS_COUNT(sequential)
                                          : UI_SCALE_STEPS;
    for (size_t i = 0; i < UI_SCALE_STEPS; i++)
        steps[i] = ui_paper_rgb(ui_color_of(scale->family, i));
    const double span = scale->high - scale->low;
    const double along =
        (span > 0 ? ds_clamp((value - scale->low) / span, 0, 1) : 0.5) * (double)(n - 1);
    const size_t below = ds_min((size_t)along, n - 2);
    return ui_paper_blend(ramp[below], ramp[below + 1], along - (double)below);
}
