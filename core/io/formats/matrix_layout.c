#include "core/io/formats/matrix_layout.h"

#include <string.h>
#include <strings.h>

enum { MOST_SEEN = 1000 };

static const char SAMPLE_WORDS[] = "iid sample samples sample_id sampleid sample.id ind indiv "
                                   "ind_id individual individuals taxa accession animal";
static const char MARKER_WORDS[] = "snp snps snp_id snpid snp.id rsid rs rs# marker markers "
                                   "marker_id locus loci variant variant_id";

static bool is_count(ds_cell cell)
{
    ds_spelling counts = ds_count_spelling(DS_BLANKS);
    return counts.symbol(&counts, cell) != DS_BAD_CELL;
}

/* Up to the last cell that is not empty. */
static size_t filled_width(ds_cell line, char separator)
{
    size_t width = 0;
    ds_cell cell;
    for (size_t n = 1; ds_next_cell(&line, separator, &cell); n++)
        width = cell.length ? n : width;
    return width;
}

static bool is_header(ds_cell line, char separator, size_t width)
{
    size_t n_names = 0, n = 0;
    ds_cell cell;
    for (size_t i = 0; i < width && ds_next_cell(&line, separator, &cell); i++) {
        n += i >= width / 2;
        n_names += i >= width / 2 && !is_count(cell);
    }
    return 2 * n_names > n;
}

/* Whether the heading is that of a leading column, whose role it then notes. */
static bool read_heading(ds_matrix_layout *layout, ds_cell heading, size_t column)
{
    static const struct {
        const char *words;
        ds_column_role role;
        ds_orientation orientation;
    } known[] = {
        {SAMPLE_WORDS, DS_ROLE_NAME, DS_ROWS_SAMPLES},
        {MARKER_WORDS, DS_ROLE_NAME, DS_ROWS_MARKERS},
        {"id name", DS_ROLE_NAME, DS_ROWS_UNKNOWN},
        {"pop population group breed", DS_ROLE_POP, DS_ROWS_SAMPLES},
        {"chr chrom chromosome contig scaffold", DS_ROLE_CHROM, DS_ROWS_MARKERS},
        {"pos position bp", DS_ROLE_POSITION, DS_ROWS_MARKERS},
        {"counted", DS_ROLE_COUNTED, DS_ROWS_MARKERS},
        {"alt", DS_ROLE_OTHER, DS_ROWS_MARKERS},
        {"ref cm (c)m alleles", DS_N_ROLES, DS_ROWS_MARKERS},
        {"fid pat mat sex phenotype pheno status", DS_N_ROLES, DS_ROWS_SAMPLES},
    };
    if (heading.length && heading.text[0] == '#')
        heading = (ds_cell){heading.text + 1, heading.length - 1};
    for (size_t k = 0; k < DS_COUNT(known); k++) {
        if (!ds_cell_is(heading, known[k].words))
            continue;
        if (known[k].role != DS_N_ROLES && !layout->column_of[known[k].role])
            layout->column_of[known[k].role] = column + 1;
        if (layout->orientation == DS_ROWS_UNKNOWN)
            layout->orientation = known[k].orientation;
        return true;
    }
    return false;
}

static void find_leading(ds_matrix_layout *layout, const ds_head *head)
{
    const size_t first = layout->n_titles + layout->has_header, shift = layout->header_shift;
    const ds_cell header = head->lines[layout->n_titles];
    for (size_t c = 0; c < ds_min(layout->width - 1, DS_MAX_LEADING); c++) {
        size_t n_labels = 0;
        for (size_t i = first; i < head->n; i++) {
            const ds_cell cell = ds_cell_at(head->lines[i], layout->separator, c);
            double value;
            /* Among the columns of genotypes, dosages are errors and not labels. */
            n_labels += !is_count(cell) &&
                        (c == 0 || !ds_cell_number(cell, &value) || value < 0 || value > 2);
        }
        const ds_cell heading = ds_cell_at(header, layout->separator, c - ds_min(c, shift));
        const bool headed = layout->has_header && (c < shift || (c == 0 && !heading.length) ||
                                                   read_heading(layout, heading, c));
        if (headed || 2 * n_labels > head->n - first)
            layout->leading = c + 1;
    }
    if (layout->leading && !layout->column_of[DS_ROLE_NAME] &&
        layout->column_of[DS_ROLE_CHROM] != 1 && layout->column_of[DS_ROLE_POP] != 1)
        layout->column_of[DS_ROLE_NAME] = 1;
}

ds_matrix_layout ds_infer_matrix(const ds_input *input)
{
    const ds_head head = ds_peek_head(input);
    ds_matrix_layout layout = {.separator = head.separator};
    if (head.n == 0)
        return layout;
    const ds_cell typical = head.lines[head.n / 2];
    if (layout.separator == DS_BLANKS && memchr(typical.text, '\t', typical.length))
        layout.separator = '\t';
    const size_t filled = filled_width(typical, layout.separator);
    while (2 * filled_width(head.lines[layout.n_titles], layout.separator) < filled)
        layout.n_titles++;
    const ds_cell top = head.lines[layout.n_titles];
    const size_t top_width = filled_width(top, layout.separator);
    const size_t top_cells = ds_count_cells(top, layout.separator);
    layout.has_header = is_header(top, layout.separator, top_width);
    size_t n_wider = 0, widest = 0;
    for (size_t i = layout.n_titles; i < head.n; i++) {
        n_wider += ds_count_cells(head.lines[i], layout.separator) == top_cells + 1;
        widest = ds_max(widest, filled_width(head.lines[i], layout.separator));
    }
    layout.header_shift =
        layout.has_header && widest > top_width && 2 * n_wider >= head.n - layout.n_titles;
    layout.width = layout.has_header ? top_width + layout.header_shift : ds_min(widest, top_cells);
    if (layout.width)
        find_leading(&layout, &head);
    return layout;
}

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++) {
        const size_t length = strlen(*prefixes);
        if (strncasecmp(name, *prefixes, length) == 0 && name[length] &&
            strchr("0123456789_-.:", name[length]))
            return true;
    }
    return false;
}

/* 1 if most are named like markers, -1 if like samples, else 0. */
static int marker_likeness(const ds_strings *names)
{
    static const char *const markers[] = {"rs",     "snp",      "marker", "loc",  "locus", "chr",
                                          "contig", "scaffold", "AX",     "Affx", NULL};
    static const char *const samples[] = {"ind", "indiv", "individual", "sample",
                                          "NA",  "HG",    "HGDP",       NULL};
    size_t n_markers = 0, n_samples = 0;
    for (size_t i = 0; i < names->n; i++) {
        const char *name = ds_strings_at(names, i);
        n_markers += starts_with_any(name, markers) || strchr(name, ':');
        n_samples += starts_with_any(name, samples);
    }
    return (2 * n_markers > names->n) - (2 * n_samples > names->n);
}

ds_orientation ds_orient_by_names(const ds_strings *rows, const ds_strings *columns)
{
    const int lead = marker_likeness(rows) - marker_likeness(columns);
    return lead > 0 ? DS_ROWS_MARKERS : lead < 0 ? DS_ROWS_SAMPLES : DS_ROWS_UNKNOWN;
}

typedef struct {
    double n, sum, squares;
} moments;

static void observe(moments *of, double value)
{
    of->n++;
    of->sum += value;
    of->squares += value * value;
}

static double variance(const moments *of)
{
    return of->n > 1 ? (of->squares - of->sum * of->sum / of->n) / (of->n - 1) : 0;
}

/* The variance of the means, and in *noise the part that chance alone would give. */
static double spread(const moments *lines, size_t n, double *noise)
{
    moments means = {0};
    *noise = 0;
    for (size_t i = 0; i < n; i++)
        if (lines[i].n > 1) {
            observe(&means, lines[i].sum / lines[i].n);
            *noise += variance(&lines[i]) / lines[i].n / (double)n;
        }
    return variance(&means);
}

ds_orientation ds_orient_by_calls(const ds_grid *grid)
{
    moments rows[MOST_SEEN] = {0}, columns[MOST_SEEN] = {0};
    const size_t n_rows = ds_min(grid->calls.n_rows, MOST_SEEN);
    const size_t n_columns = ds_min(grid->alleles.n, MOST_SEEN);
    if (ds_min(n_rows, n_columns) < 8)
        return DS_ROWS_UNKNOWN;
    for (size_t r = 0; r < n_rows; r++)
        for (size_t c = 0; c < n_columns; c++) {
            const unsigned call = ds_grid_call(grid, r * grid->calls.n_rows / n_rows,
                                               c * grid->alleles.n / n_columns);
            if (call != DS_MISSING) {
                observe(&rows[r], call);
                observe(&columns[c], call);
            }
        }
    double row_noise, column_noise;
    const double of_rows = spread(rows, n_rows, &row_noise);
    const double of_columns = spread(columns, n_columns, &column_noise);
    if (of_columns - 2 * column_noise > 3 * of_rows)
        return DS_ROWS_SAMPLES;
    return of_rows - 2 * row_noise > 3 * of_columns ? DS_ROWS_MARKERS : DS_ROWS_UNKNOWN;
}
