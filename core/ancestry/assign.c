#include "core/ancestry/assign.h"

#include <math.h>

/* An extra column holds the row being added. */
enum { ENTRY = DS_MAX_ANCESTRIES, SIZE, NOBODY = SIZE };

typedef struct {
    const double *cost;
    size_t n_columns;
    double row_price[SIZE], column_price[SIZE];
    size_t owner[SIZE];
} matching;

static void add_row(matching *m, size_t row)
{
    double slack[SIZE];
    size_t previous[SIZE] = {0}, column = ENTRY;
    bool reached[SIZE] = {false};
    for (size_t c = 0; c < SIZE; c++)
        slack[c] = INFINITY;
    m->owner[ENTRY] = row;
    while (m->owner[column] != NOBODY) {
        const size_t from = column, r = m->owner[from];
        double least = INFINITY;
        reached[from] = true;
        for (size_t c = 0; c < m->n_columns; c++) {
            const double reduced =
                m->cost[r * m->n_columns + c] - m->row_price[r] - m->column_price[c];
            if (!reached[c] && reduced < slack[c]) {
                slack[c] = reduced;
                previous[c] = from;
            }
            if (!reached[c] && slack[c] < least) {
                least = slack[c];
                column = c;
            }
        }
        for (size_t c = 0; c < SIZE; c++) {
            slack[c] -= least;
            if (reached[c]) {
                m->row_price[m->owner[c]] += least;
                m->column_price[c] -= least;
            }
        }
    }
    for (; column != ENTRY; column = previous[column])
        m->owner[column] = m->owner[previous[column]];
}

void ds_assign(const double *cost, size_t n_rows, size_t n_columns, size_t *column_of)
{
    matching m = {.cost = cost, .n_columns = n_columns};
    for (size_t c = 0; c < SIZE; c++)
        m.owner[c] = NOBODY;
    for (size_t row = 0; row < n_rows; row++)
        add_row(&m, row);
    for (size_t c = 0; c < n_columns; c++)
        if (m.owner[c] != NOBODY)
            column_of[m.owner[c]] = c;
}
