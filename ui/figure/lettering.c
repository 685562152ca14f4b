#include "core/report/markup.h"
#include "core/report/writer.h"
#include "ui/figure/page.h"

#include <math.h>
#include <string.h>

enum { MOST_BYTES = 600 };
static const double USUAL_SIZE = 7, LINE_SIZE = 6.5, LINE_HEIGHT = 9;

/* Journals ask for Arial or Helvetica. The others are for scripts that its stand-ins lack. */
static const char *const FAMILIES[] = {"Arial", "DejaVu Sans", "Noto Sans CJK SC"};

static void set_font(cairo_t *cr, const char *family, ui_type type)
{
    cairo_select_font_face(cr, family, CAIRO_FONT_SLANT_NORMAL,
                           type.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, type.size);
}

static bool has_glyphs(cairo_t *cr, const char *text)
{
    cairo_glyph_t *glyphs = NULL;
    int n = 0;
    bool all = cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(cr), 0, 0, text, -1, &glyphs,
                                                &n, NULL, NULL, NULL) == CAIRO_STATUS_SUCCESS;
    for (int i = 0; all && i < n; i++)
        all = glyphs[i].index != 0;
    cairo_glyph_free(glyphs);
    return all;
}

static const char *choose_font(ui_paper *paper, const char *text, ui_type type)
{
    for (size_t i = 0; i < DS_COUNT(FAMILIES); i++) {
        set_font(paper->ruler, FAMILIES[i], type);
        if (has_glyphs(paper->ruler, text))
            return FAMILIES[i];
    }
    paper->lacks_glyphs = true;
    set_font(paper->ruler, FAMILIES[0], type);
    return FAMILIES[0];
}

static double advance(ui_paper *paper)
{
    cairo_text_extents_t extents;
    cairo_text_extents(paper->ruler, ds_text_string(&paper->plain), &extents);
    return extents.x_advance;
}

/* Returns the length that is left before the ellipsis. */
static size_t cut_before(ds_text *text, size_t length)
{
    while (length > 0 && (text->bytes[length] & 0xc0) == 0x80)
        length--;
    text->length = length;
    ds_text_printf(text, "…");
    return length;
}

/* Leaves what will be shown in `paper->plain`. */
static double prepare(ui_paper *paper, const char *text, ui_type *type, const char **family)
{
    ds_text *plain = &paper->plain;
    type->size = type->size > 0 ? type->size : USUAL_SIZE;
    ds_text_clear(plain);
    ds_text_append_plain(plain, text);
    size_t kept = plain->length > MOST_BYTES ? cut_before(plain, MOST_BYTES) : plain->length;
    *family = choose_font(paper, ds_text_string(plain), *type);
    double width = advance(paper);
    while (type->room > 0 && width > type->room + 0.01 && kept > 0) {
        kept = cut_before(plain, ds_min(kept - 1, (size_t)((double)kept * type->room / width) + 1));
        width = advance(paper);
    }
    return width;
}

double ui_paper_measure(ui_paper *paper, const char *text, ui_type type)
{
    const char *family;
    return prepare(paper, text, &type, &family);
}

static void add_number(ds_text *svg, const char *before, double value)
{
    ds_text_printf(svg, "%s", before);
    ds_append_number(svg, round(value * 100) / 100);
}

static void add_element(ui_paper *paper, double x, double y, ui_type type)
{
    ds_text *svg = &paper->svg_text;
    const char *text = ds_text_string(&paper->plain);
    const bool spaced = *text == ' ' || strstr(text, "  ");
    add_number(svg, type.upward ? "<text transform=\"translate(" : "<text x=\"", x);
    add_number(svg, type.upward ? " " : "\" y=\"", y);
    add_number(svg, type.upward ? ") rotate(-90)\" font-size=\"" : "\" font-size=\"", type.size);
    ds_text_printf(svg, "\" fill=\"#%06x\"%s%s%s>", type.rgb,
                   spaced ? " xml:space=\"preserve\"" : "",
                   type.bold ? " font-weight=\"bold\"" : "",
                   type.anchor == 0   ? ""
                   : type.anchor == 1 ? " text-anchor=\"end\""
                                      : " text-anchor=\"middle\"");
    ds_append_markup(svg, text);
    ds_text_printf(svg, "</text>\n");
}

double ui_paper_text(ui_paper *paper, double x, double y, const char *text, ui_type type)
{
    const char *family;
    const double width = prepare(paper, text, &type, &family);
    *(type.upward ? &x : &y) += 0.35 * type.size;
    if (paper->format == UI_SVG) {
        add_element(paper, x, y, type);
        return width;
    }
    cairo_save(paper->cr);
    cairo_translate(paper->cr, x, y);
    cairo_rotate(paper->cr, type.upward ? -M_PI / 2 : 0);
    set_font(paper->cr, family, type);
    ui_paper_ink(paper, type.rgb);
    cairo_move_to(paper->cr, -type.anchor * width, 0);
    cairo_show_text(paper->cr, ds_text_string(&paper->plain));
    cairo_new_path(paper->cr);
    cairo_restore(paper->cr);
    return width;
}

double ui_paper_line(ui_paper *paper, const ui_line *line, ui_box box, bool draw)
{
    double x = 0, y = LINE_HEIGHT / 2;
    for (const ui_span *span = line->spans; span < line->spans + line->n_spans; span++) {
        const bool swatch = span->kind == UI_SWATCH;
        const char *text = swatch ? "" : ui_span_text(line, span);
        const ui_type type = {.size = LINE_SIZE,
                              .rgb = span->color == UI_FAINT ? UI_GREY_INK
                                                             : ui_paper_text_rgb(span->color),
                              .room = box.width,
                              .bold = span->kind == UI_STRONG_WORDS};
        const double width = swatch ? 5 : ui_paper_measure(paper, text, type);
        if (x > 0 && x + width > box.width)
            x = 0, y += LINE_HEIGHT;
        if (draw && swatch)
            ui_paper_fill(paper, (ui_box){box.x + x, box.y + y - 2.5, 5, 5},
                          ui_paper_rgb(span->color));
        else if (draw)
            ui_paper_text(paper, box.x + x, box.y + y, text, type);
        x += width;
    }
    return line->n_spans ? y + LINE_HEIGHT / 2 : 0;
}
