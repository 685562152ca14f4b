#include "ui/condition.h"

#include "core/base/slips.h"
#include "ui/variables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* In this order `and` is the least of two, and `or` the greatest. */
enum { NO, UNKNOWN, YES };
enum { DEEPEST = 32 };

typedef enum { END, WORD, QUOTED, SIGN, UNCLOSED } token_kind;

typedef struct {
    token_kind kind;
    char text[UI_LINE_SIZE];
} token;

typedef struct {
    ui_app *app;
    size_t n; /* rows */
    const char *rest;
    token next;
    int depth;
    ds_task *task;
} parser;

typedef struct {
    const char *sign;
    bool below, equal, above; /* where it holds */
    bool partial;             /* "equal" means "contains" */
} relation;

static const relation relations[] = {
    {"==", false, true, false, false}, {"=", false, true, false, false},
    {"!=", true, false, true, false},  {"<", true, false, false, false},
    {"<=", true, true, false, false},  {">", false, false, true, false},
    {">=", false, true, true, false},  {"~", false, true, false, true},
    {"!~", true, false, true, true},
};

static void advance(parser *self)
{
    static const char *const pairs[] = {"==", "!=", "<=", ">=", "!~", "&&", "||"};
    const char *at = self->rest + strspn(self->rest, " \t");
    size_t length = strcspn(at, " \t()<>=!~&|,"), skip = 0;
    self->next.kind = length ? WORD : *at ? SIGN : END;
    if (*at && strchr("\"'`", *at)) {
        const char *close = strchr(at + 1, *at);
        self->next.kind = close ? QUOTED : UNCLOSED;
        length = close ? (size_t)(close - ++at) : strlen(at);
        skip = close != NULL;
    } else if (self->next.kind == SIGN) {
        length = 1;
        for (size_t i = 0; i < DS_COUNT(pairs); i++)
            length += strncmp(at, pairs[i], 2) == 0;
    }
    snprintf(self->next.text, sizeof self->next.text, "%.*s", (int)length, at);
    self->rest = at + length + skip;
}

static bool take(parser *self, const char *text)
{
    if (self->next.kind == QUOTED || strcasecmp(self->next.text, text) != 0)
        return false;
    advance(self);
    return true;
}

static ds_status expected(const parser *self, const char *what)
{
    if (self->next.kind == UNCLOSED)
        return ds_fail(self->task, DS_EUSAGE, "The quotation is not closed: %s", self->next.text);
    if (self->next.kind == END)
        return ds_fail(self->task, DS_EUSAGE, "Expected %s at the end", what);
    return ds_fail(self->task, DS_EUSAGE, "Expected %s, not '%s'", what, self->next.text);
}

static bool at_text(const parser *self)
{
    return self->next.kind == WORD || self->next.kind == QUOTED;
}

static const relation *relation_at(const parser *self)
{
    for (size_t i = 0; self->next.kind == SIGN && i < DS_COUNT(relations); i++)
        if (strcmp(relations[i].sign, self->next.text) == 0)
            return &relations[i];
    return NULL;
}

bool ui_starts_comparison(const char *text)
{
    parser self = {.rest = text};
    advance(&self);
    return relation_at(&self) || (take(&self, "in") && take(&self, "("));
}

/* The nearest of the names seen so far to what was typed. */
typedef struct {
    const char *typed;
    size_t slips;
    char hint[2 * UI_NAME_SIZE];
} guess;

static void consider(guess *best, const char *name)
{
    enum { SLIPS_OF_A_PART = 100 };
    size_t slips = ds_slips(name, best->typed);
    if (slips == SIZE_MAX && strlen(best->typed) > 2 && strcasestr(name, best->typed))
        slips = SLIPS_OF_A_PART;
    if (slips >= best->slips)
        return;
    best->slips = slips;
    snprintf(best->hint, sizeof best->hint, ". Did you mean '%.*s'?", UI_NAME_SIZE, name);
}

static ds_status read_variable(parser *self, ui_variable *out)
{
    ui_model *model = &self->app->model;
    const ui_state *state = &self->app->state;
    const char *name = strcasecmp(self->next.text, "population") == 0 &&
                               ui_variable_find(model, state, self->next.text) < 0
                           ? "pop"
                           : self->next.text;
    if (!at_text(self))
        return expected(self, "a variable such as pop or call_rate");
    if (ui_variable_find(model, state, name) < 0) {
        guess best = {name, SIZE_MAX, ". Tab lists them, and / searches for text"};
        for (size_t i = 0; i < ui_variable_count(model, state); i++)
            consider(&best, ui_variable_name(model, state, i));
        return ds_fail(self->task, DS_EUSAGE, "There is no variable '%s'%s", name, best.hint);
    }
    *out = ui_variable_named(model, state, name);
    const ds_request source = out->source;
    if (out->absent && source.analysis != DS_N_ANALYSES &&
        model->answers[source.analysis][source.k].state != DS_FAILED)
        return ds_fail(self->task, DS_EUSAGE, "%s is not computed yet", out->name);
    if (out->absent)
        return ds_fail(self->task, DS_EUSAGE, "There is no %s: %s", out->name, out->absent);
    advance(self);
    return DS_OK;
}

static uint8_t holds(const relation *how, double order)
{
    if (isnan(order))
        return UNKNOWN;
    return (order < 0 ? how->below : order > 0 ? how->above : how->equal) ? YES : NO;
}

static void compare_missing(const parser *self, const ui_variable *variable, const relation *how,
                            uint8_t *truth)
{
    ui_digits room;
    for (size_t row = 0; row < self->n; row++) {
        const char *text = ui_variable_text(variable, row, &room);
        truth[row] = holds(how, text && strcmp(text, "NA") != 0);
    }
}

/* A value that nobody has is a slip more often than not, and under `!=` would pick everyone. */
static ds_status compare_text(const parser *self, const ui_variable *variable, const relation *how,
                              uint8_t *truth)
{
    const char *value = self->next.text;
    const ui_groups *groups = variable->groups;
    ui_digits room;
    bool exact = false, known = how->partial;
    for (size_t row = 0; row < self->n && !exact; row++) {
        const char *text = ui_variable_text(variable, row, &room);
        exact = text && strcmp(text, value) == 0;
    }
    for (size_t row = 0; row < self->n; row++) {
        const char *text = ui_variable_text(variable, row, &room);
        const bool same = text && (how->partial ? strcasestr(text, value) != NULL
                                                : (exact ? strcmp : strcasecmp)(text, value) == 0);
        truth[row] = holds(how, !same);
        known |= same;
    }
    for (size_t level = 0; groups && level < groups->n_keys; level++)
        known |= groups->keys[level].count == 0 && strcasecmp(groups->keys[level].name, value) == 0;
    if (known)
        return DS_OK;
    guess best = {value, SIZE_MAX, ""};
    for (size_t i = 0; i < (groups ? groups->n_keys : self->n); i++) {
        const char *text = groups ? groups->keys[i].name : ui_variable_text(variable, i, &room);
        consider(&best, text ? text : "");
    }
    return ds_fail(self->task, DS_EUSAGE, "No sample has %s '%s'%s", variable->name, value,
                   best.hint);
}

static bool read_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    if (end > text && strcmp(end, "%") == 0)
        *number /= 100, end++;
    return end > text && !*end && isfinite(*number);
}

/* Compares with the next token, and passes it. */
static ds_status compare(parser *self, const ui_variable *variable, const relation *how,
                         uint8_t *truth)
{
    const bool ordered = how->below != how->above;
    ui_variable other = {0};
    double number = 0;
    if (!at_text(self))
        return expected(self, "a value");
    if (ordered && !variable->numbers)
        return ds_fail(self->task, DS_EUSAGE, "%s is text: compare it with ==, != or ~",
                       variable->name);
    const bool numeric = variable->numbers && !how->partial;
    if (!ordered && self->next.kind == WORD && strcmp(self->next.text, "NA") == 0) {
        compare_missing(self, variable, how, truth);
    } else if (numeric && read_number(self->next.text, &number)) {
        for (size_t row = 0; row < self->n; row++)
            truth[row] = holds(how, variable->numbers[row] - number);
    } else if (!numeric || (!ordered && variable->groups)) {
        DS_TRY(compare_text(self, variable, how, truth));
    } else {
        if (ui_variable_find(&self->app->model, &self->app->state, self->next.text) < 0)
            return expected(self, "a number");
        DS_TRY(read_variable(self, &other));
        if (!other.numbers)
            return ds_fail(self->task, DS_EUSAGE, "%s is not a number", other.name);
        for (size_t row = 0; row < self->n; row++)
            truth[row] = holds(how, variable->numbers[row] - other.numbers[row]);
        return DS_OK;
    }
    advance(self);
    return DS_OK;
}

static void join(const parser *self, uint8_t *truth, const uint8_t *other, bool either)
{
    for (size_t row = 0; row < self->n; row++)
        if (either ? other[row] > truth[row] : other[row] < truth[row])
            truth[row] = other[row];
}

static ds_status read_list(parser *self, const ui_variable *variable, uint8_t *truth)
{
    if (!take(self, "("))
        return expected(self, "a list such as (A, B)");
    uint8_t *other = ds_alloc(self->n, 1);
    ds_status status = other ? compare(self, variable, &relations[0], truth)
                             : ds_no_memory(self->task, "the condition");
    while (status == DS_OK && take(self, ",")) {
        status = compare(self, variable, &relations[0], other);
        join(self, truth, other, true);
    }
    free(other);
    return status != DS_OK || take(self, ")") ? status : expected(self, "',' or ')'");
}

static ds_status read_comparison(parser *self, uint8_t *truth)
{
    ui_variable variable = {0};
    DS_TRY(read_variable(self, &variable));
    if (take(self, "in"))
        return read_list(self, &variable, truth);
    const relation *how = relation_at(self);
    if (!how)
        return expected(self, "one of == != < <= > >= ~ in");
    advance(self);
    return compare(self, &variable, how, truth);
}

static ds_status read_series(parser *self, uint8_t *truth, bool either);

static ds_status read_term(parser *self, uint8_t *truth)
{
    if (++self->depth > DEEPEST)
        return ds_fail(self->task, DS_EUSAGE, "The condition nests more than %d deep", DEEPEST);
    if (take(self, "not") || take(self, "!")) {
        DS_TRY(read_term(self, truth));
        for (size_t row = 0; row < self->n; row++)
            truth[row] = (uint8_t)(YES - truth[row]);
    } else if (take(self, "(")) {
        DS_TRY(read_series(self, truth, true));
        if (!take(self, ")"))
            return expected(self, "')'");
    } else {
        DS_TRY(read_comparison(self, truth));
    }
    self->depth--;
    return DS_OK;
}

static ds_status read_operand(parser *self, uint8_t *truth, bool either)
{
    return either ? read_series(self, truth, false) : read_term(self, truth);
}

static bool take_connective(parser *self, bool either)
{
    return either ? take(self, "or") || take(self, "||") || take(self, "|")
                  : take(self, "and") || take(self, "&&") || take(self, "&");
}

/* Operands joined by `or` if `either`, and otherwise by `and`. */
static ds_status read_series(parser *self, uint8_t *truth, bool either)
{
    uint8_t *other = ds_alloc(self->n, 1);
    ds_status status =
        other ? read_operand(self, truth, either) : ds_no_memory(self->task, "the condition");
    while (status == DS_OK && take_connective(self, either)) {
        status = read_operand(self, other, either);
        join(self, truth, other, either);
    }
    free(other);
    return status;
}

ds_status ui_condition_pick(ui_app *app, const char *condition, bool *picked, ds_task *task)
{
    parser self = {.app = app, .n = app->model.scope->n_samples, .rest = condition, .task = task};
    uint8_t *truth = ds_alloc(self.n, 1);
    advance(&self);
    ds_status status =
        truth ? read_series(&self, truth, true) : ds_no_memory(task, "the condition");
    if (status == DS_OK && self.next.kind != END)
        status = expected(&self, "'and' or 'or' (quote text that has spaces)");
    for (size_t row = 0; status == DS_OK && row < self.n; row++)
        picked[row] = truth[row] == YES;
    free(truth);
    return status;
}

static void offer_quoted(ui_completions *completions, const char *text)
{
    const char typed = completions->argument[completions->start];
    const bool bare = !text[strcspn(text, " ()<>=!~&|,")] && typed != '"';
    char quoted[UI_LINE_SIZE];
    snprintf(quoted, sizeof quoted, "\"%s\"", text);
    ui_offer(completions, bare ? text : quoted);
}

void ui_complete_condition(ui_app *app, ui_completions *completions)
{
    char before[UI_LINE_SIZE];
    snprintf(before, sizeof before, "%.*s", (int)completions->start, completions->argument);
    parser self = {.rest = before};
    int subject = -1;
    bool wants_value = false;
    for (advance(&self); self.next.kind != END; advance(&self)) {
        wants_value = relation_at(&self) != NULL;
        if (!wants_value)
            subject = ui_variable_find(&app->model, &app->state, self.next.text);
    }
    if (!wants_value) {
        for (size_t i = 0; i < ui_variable_count(&app->model, &app->state); i++)
            offer_quoted(completions, ui_variable_name(&app->model, &app->state, i));
        return;
    }
    const ui_variable variable = ui_variable_at(&app->model, &app->state, (size_t)subject);
    for (size_t level = 0; variable.groups && level < variable.groups->n_keys; level++)
        if (variable.groups->keys[level].color != UI_MUTED)
            offer_quoted(completions, variable.groups->keys[level].name);
    for (size_t row = 0; !variable.groups && variable.texts && row < app->model.scope->n_samples;
         row++)
        if (variable.texts[row])
            offer_quoted(completions, variable.texts[row]);
}
