#include "ui/views/kin_lists.h"

#include "core/base/sort.h"
#include "core/report/tables.h"

#include <math.h>
#include <string.h>

enum { ID1, ID2, RELATION, KINSHIP, IBS0, Z0, Z1, Z2, SNPS, METHOD, PI_HAT, FAMILY, N_COLUMNS };
enum { NUMBER, SIZE, N_PAIRS, CLOSEST, MEMBERS, N_FAMILY_COLUMNS };

typedef struct {
    const ds_scope *scope;
    ds_arena *arena;
    ds_kinship kin;
    ds_relations relations;
    ui_kin_lists *lists;
} source;

/* A table whose columns are still to be filled. */
typedef struct {
    const char **texts[N_COLUMNS];
    double *numbers[N_COLUMNS];
    int32_t *levels;
} cells;

typedef struct {
    const char *name;
    int decimals; /* or one of these: */
} heading;
enum { TEXT = -1, COLORED_TEXT = -2, WIDE_TEXT = -3 };

static cells start_table(const source *from, const heading *headings, size_t n_columns,
                         size_t n_rows, ui_table *table)
{
    cells self = {.levels = DS_NEW(from->arena, int32_t, n_rows)};
    ui_table_column *columns = DS_NEW(from->arena, ui_table_column, n_columns);
    uint32_t *order = DS_NEW(from->arena, uint32_t, n_rows);
    for (uint32_t row = 0; order && row < n_rows; row++)
        order[row] = row;
    for (size_t i = 0; columns && i < n_columns; i++) {
        const int kind = headings[i].decimals;
        if (kind < 0)
            self.texts[i] = DS_NEW(from->arena, const char *, n_rows);
        else
            self.numbers[i] = DS_NEW(from->arena, double, n_rows);
        columns[i] = (ui_table_column){.name = headings[i].name,
                                       .texts = self.texts[i],
                                       .levels = kind == COLORED_TEXT ? self.levels : NULL,
                                       .keys = from->lists->keys,
                                       .numbers = self.numbers[i],
                                       .decimals = kind,
                                       .wide = kind == WIDE_TEXT};
    }
    *table = (ui_table){n_columns, columns, n_rows, .order = order};
    return self;
}

static void name_keys(ui_key *keys)
{
    static const struct {
        const char *name;
        size_t color;
    } all[] = {[DS_SAME] = {"duplicate", 7},           [DS_PARENT_CHILD] = {"parent-child", 0},
               [DS_SIBLINGS] = {"siblings", 1},        [DS_FIRST_DEGREE] = {"1st degree", 5},
               [DS_SECOND_DEGREE] = {"2nd degree", 2}, [DS_THIRD_DEGREE] = {"3rd degree", 4},
               [DS_UNRELATED] = {"unrelated", 3},      [UI_UNSURE] = {"uncertain", 6}};
    for (size_t i = 0; i < DS_COUNT(all); i++)
        keys[i] = (ui_key){all[i].name, ui_color_of(UI_POPULATION, all[i].color), 0};
    keys[UI_RANDOM_PAIR] = (ui_key){"random pairs", UI_FAINT, 0};
}

static int32_t family_of(const source *from, const uint32_t *rows)
{
    const int32_t *family = from->relations.family;
    return family[rows[0]] == family[rows[1]] ? family[rows[0]] : -1;
}

static void fill_pair(const source *from, size_t pair, const cells *table, size_t at)
{
    const ds_kinship *kin = &from->kin;
    const uint32_t *rows = kin->pairs + 2 * pair;
    const double *ibd = from->relations.ibd + 3 * pair;
    const uint8_t relation = from->relations.relation[pair];
    const bool sure = relation == DS_UNRELATED || ds_kinship_is_sure(kin, pair, 3);
    table->levels[at] = sure ? relation : UI_UNSURE;
    from->lists->keys[table->levels[at]].count++;
    table->texts[ID1][at] = ds_scope_id(from->scope, rows[0]);
    table->texts[ID2][at] = ds_scope_id(from->scope, rows[1]);
    table->texts[RELATION][at] = from->lists->keys[table->levels[at]].name;
    table->texts[METHOD][at] = kin->from_mismatch[pair] ? "mismatch" : "KING";
    table->numbers[KINSHIP][at] = kin->kinship[pair];
    table->numbers[IBS0][at] = kin->from_mismatch[pair] ? NAN : kin->ibs0[pair];
    for (size_t z = 0; z < 3; z++)
        table->numbers[Z0 + z][at] = ibd[z];
    table->numbers[PI_HAT][at] = ds_pi_hat(ibd);
    table->numbers[SNPS][at] = kin->shared[pair];
    table->numbers[FAMILY][at] = family_of(from, rows) < 0 ? NAN : family_of(from, rows) + 1.0;
}

static void list_pairs(const source *from)
{
    static const heading headings[N_COLUMNS] = {
        {"id1", TEXT},    {"id2", TEXT}, {"relation", COLORED_TEXT},
        {"kinship", 3},   {"IBS0", 3},   {"Z0", 2},
        {"Z1", 2},        {"Z2", 2},     {"SNPs", 0},
        {"method", TEXT}, {"PI_HAT", 2}, {"family", 0}};
    const size_t n = from->kin.n_pairs;
    ui_kin_lists *lists = from->lists;
    const cells table = start_table(from, headings, N_COLUMNS, n, &lists->pairs);
    uint32_t *order = DS_NEW(from->arena, uint32_t, n),
             *rows = DS_NEW(from->arena, uint32_t, 2 * n);
    double *shared = DS_NEW(from->arena, double, n);
    if (from->arena->failed || !table.numbers[KINSHIP])
        return;
    for (size_t pair = 0; pair < n; pair++)
        table.numbers[KINSHIP][pair] = -from->kin.kinship[pair];
    ds_order(order, n, table.numbers[KINSHIP]);
    for (size_t at = 0; at < n; at++) {
        const size_t pair = order[at];
        fill_pair(from, pair, &table, at);
        memcpy(rows + 2 * at, from->kin.pairs + 2 * pair, 2 * sizeof *rows);
        shared[at] = from->kin.from_mismatch[pair] ? table.numbers[SNPS][at] : NAN;
        lists->n_haploid += from->kin.from_mismatch[pair];
    }
    lists->pairs.abridged = true;
    lists->rows = rows;
    lists->levels = table.levels;
    lists->kinship = table.numbers[KINSHIP];
    lists->ibs0 = table.numbers[IBS0];
    lists->haploid_shared = shared;
}

static void name_members(const source *from, const char **texts)
{
    const size_t n = from->relations.n_families;
    size_t *lengths = DS_NEW(from->arena, size_t, n);
    char **ends = DS_NEW(from->arena, char *, n);
    const int32_t *family = from->relations.family;
    for (size_t row = 0; lengths && row < from->scope->n_samples; row++)
        if (family[row] >= 0)
            lengths[family[row]] += strlen(ds_scope_id(from->scope, row)) + 1;
    for (size_t i = 0; lengths && ends && i < n; i++)
        texts[i] = ends[i] = DS_NEW(from->arena, char, lengths[i]);
    for (size_t row = 0; !from->arena->failed && row < from->scope->n_samples; row++) {
        if (family[row] < 0)
            continue;
        char **end = &ends[family[row]];
        if (*end != texts[family[row]])
            *(*end)++ = ' ';
        *end = stpcpy(*end, ds_scope_id(from->scope, row));
    }
}

static void list_families(const source *from)
{
    static const heading headings[N_FAMILY_COLUMNS] = {{"family", 0},
                                                       {"size", 0},
                                                       {"pairs", 0},
                                                       {"closest", COLORED_TEXT},
                                                       {"members", WIDE_TEXT}};
    ui_kin_lists *lists = from->lists;
    const size_t n = from->relations.n_families;
    const cells table = start_table(from, headings, N_FAMILY_COLUMNS, n, &lists->families);
    if (from->arena->failed || !table.numbers[NUMBER])
        return;
    for (size_t i = 0; i < n; i++)
        table.numbers[NUMBER][i] = (double)i + 1;
    for (size_t row = 0; row < from->scope->n_samples; row++)
        if (lists->family[row] >= 0)
            table.numbers[SIZE][lists->family[row]]++;
    for (size_t at = from->kin.n_pairs; at-- > 0;) {
        const int32_t family = family_of(from, lists->rows + 2 * at);
        if (family < 0)
            continue;
        table.numbers[N_PAIRS][family]++;
        table.levels[family] = lists->levels[at];
        table.texts[CLOSEST][family] = lists->keys[lists->levels[at]].name;
    }
    name_members(from, table.texts[MEMBERS]);
}

const ui_kin_lists *ui_kin_lists_of(ui_model *model)
{
    const ds_result *result = ui_model_result(model, DS_RELATIONS, 0);
    if (!result)
        return NULL;
    ui_cache *cache =
        ui_model_cache(model, UI_CACHE_KIN, (ui_cache_key){{model->stamps[DS_RELATIONS][0]}});
    ui_kin_lists *lists = cache->value ? NULL : DS_NEW(&cache->arena, ui_kin_lists, 1);
    if (!lists)
        return cache->value;
    const source from = {model->scope, &cache->arena, ds_kinship_of(result),
                         ds_relations_of(result), lists};
    lists->family = from.relations.family;
    name_keys(lists->keys);
    list_pairs(&from);
    list_families(&from);
    return ui_cache_keep(cache, lists);
}

/* Gives each sample its turn to join the set. */
static void rank_samples(const ds_kinship *kinship, const ds_roles *roles, uint32_t *order,
                         double *rank)
{
    const size_t n = roles->n_samples;
    for (size_t row = 0; row < n; row++)
        rank[row] = roles->role[row] == DS_FITTED ? 0 : (double)n;
    for (size_t end = 0; end < 2 * kinship->n_pairs; end++)
        rank[kinship->pairs[end]] += ds_kinship_is_sure(kinship, end / 2, 2);
    ds_order(order, n, rank);
    for (size_t at = 0; at < n; at++)
        rank[order[at]] = (double)at;
}

bool ui_mark_unrelated(const ds_kinship *kinship, const ds_roles *roles, bool *picked)
{
    const size_t n = roles->n_samples, n_pairs = kinship->n_pairs;
    ds_arena arena = {0};
    uint32_t *order = DS_NEW(&arena, uint32_t, ds_max(n, n_pairs));
    double *rank = DS_NEW(&arena, double, n), *turn = DS_NEW(&arena, double, n_pairs);
    const bool made = !arena.failed;
    if (made) {
        rank_samples(kinship, roles, order, rank);
        for (size_t row = 0; row < n; row++)
            picked[row] = roles->role[row] != DS_NO_CALLS;
        /* By the time a pair comes up, its earlier sample is in or out for good. */
        for (size_t pair = 0; pair < n_pairs; pair++)
            turn[pair] = fmax(rank[kinship->pairs[2 * pair]], rank[kinship->pairs[2 * pair + 1]]);
        ds_order(order, n_pairs, turn);
    }
    for (size_t at = 0; made && at < n_pairs; at++) {
        const uint32_t *rows = kinship->pairs + 2 * (size_t)order[at];
        if (picked[rows[0]] && picked[rows[1]] && ds_kinship_is_sure(kinship, order[at], 2))
            picked[rows[rank[rows[1]] > rank[rows[0]]]] = false;
    }
    ds_arena_free(&arena);
    return made;
}
