#include "core/sim/scenario.h"

#include "core/base/alloc.h"
#include "core/io/lines.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME = 32, DEFAULT_MARKERS = 5000 };

/* Messages are given their file and line by ds_scenario_read. */
typedef struct {
    ds_scenario *scenario;
    ds_task *task;
    char *rest;       /* of the line */
    const char *word; /* the next one; "" at the end of the line */
    size_t line;
    double missing;
} parser;

static void advance(parser *in)
{
    const char *word = ds_next_field(&in->rest, DS_BLANKS);
    in->word = word ? word : "";
}

static ds_status unexpected(const parser *in, const char *expected)
{
    if (!*in->word)
        return ds_fail(in->task, DS_EINPUT, "expected %s, but the line ends", expected);
    return ds_fail(in->task, DS_EINPUT, "expected %s, found '%.60s'", expected, in->word);
}

static bool accept(parser *in, const char *keyword)
{
    const bool found = strcmp(in->word, keyword) == 0;
    if (found)
        advance(in);
    return found;
}

static ds_status expect(parser *in, const char *keyword)
{
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", keyword);
    return accept(in, keyword) ? DS_OK : unexpected(in, quoted);
}

static ds_status read_share(parser *in, double most, double *out)
{
    char expected[48];
    snprintf(expected, sizeof expected, "a number from 0 to %g", most);
    if (!ds_parse_number(in->word, '.', out) || *out < 0 || *out > most)
        return unexpected(in, expected);
    advance(in);
    return DS_OK;
}

static ds_status read_count(parser *in, const char *what, size_t most, size_t *out)
{
    char *end, expected[80];
    *out = strtoul(in->word, &end, 10);
    snprintf(expected, sizeof expected, "%s from 1 to %zu", what, most);
    if (!isdigit((unsigned char)*in->word) || *end || *out < 1 || *out > most)
        return unexpected(in, expected);
    advance(in);
    return DS_OK;
}

static ds_status read_known_pop(parser *in, size_t *out)
{
    const int32_t found = ds_names_find(&in->scenario->names, in->word);
    if (found < 0)
        return unexpected(in, "root or a population from an earlier line");
    *out = (size_t)found;
    advance(in);
    return DS_OK;
}

/* Reads "NAME from", the start of a split or pulse. The name counts from the next line on. */
static ds_status read_new_pop(parser *in, const char **name)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
    *name = in->word;
    if (!isalpha((unsigned char)**name) || (*name)[strspn(*name, letters)] ||
        strlen(*name) > MAX_NAME)
        return unexpected(in, "a name: a letter, then up to 31 letters, digits or underscores");
    if (ds_names_find(&in->scenario->names, *name) >= 0)
        return ds_fail(in->task, DS_EINPUT, "there is already a population called %s", *name);
    if (in->scenario->names.n == DS_MAX_SIM_POPS)
        return ds_fail(in->task, DS_EINPUT, "the limit is %d populations", DS_MAX_SIM_POPS);
    advance(in);
    return expect(in, "from");
}

static ds_status add_pop(parser *in, const char *name, ds_sim_pop pop)
{
    const int32_t index = ds_names_add(&in->scenario->names, name);
    if (index < 0)
        return ds_no_memory(in->task, "the scenario");
    pop.line = in->line;
    in->scenario->pops[index] = pop;
    return DS_OK;
}

static ds_status read_split(parser *in)
{
    ds_sim_pop pop = {.n_sources = 1, .share = {1}};
    const char *name;
    DS_TRY(read_new_pop(in, &name));
    DS_TRY(read_known_pop(in, &pop.source[0]));
    DS_TRY(expect(in, "drift"));
    DS_TRY(read_share(in, 0.99, &pop.drift));
    return add_pop(in, name, pop);
}

static ds_status read_pulse(parser *in)
{
    ds_sim_pop pop = {0};
    const char *name;
    double total = 0;
    DS_TRY(read_new_pop(in, &name));
    while (pop.n_sources < 2 || (*in->word && strcmp(in->word, "spread") != 0)) {
        if (pop.n_sources == DS_MAX_SOURCES)
            return ds_fail(in->task, DS_EINPUT, "the limit is %d sources", DS_MAX_SOURCES);
        DS_TRY(read_known_pop(in, &pop.source[pop.n_sources]));
        DS_TRY(read_share(in, 1, &pop.share[pop.n_sources]));
        total += pop.share[pop.n_sources++];
    }
    if (accept(in, "spread"))
        DS_TRY(read_share(in, 0.9, &pop.spread));
    if (fabs(total - 1) > 0.011)
        return ds_fail(in->task, DS_EINPUT, "the shares add up to %g, not 1", total);
    for (size_t s = 0; s < pop.n_sources; s++)
        pop.share[s] /= total;
    return add_pop(in, name, pop);
}

/* Reads the optional "missing X" that ends every line of samples. */
static ds_status add_samples(parser *in, ds_sim_sample sample, size_t count)
{
    ds_scenario *scenario = in->scenario;
    sample.missing = NAN;
    if (accept(in, "missing"))
        DS_TRY(read_share(in, 1, &sample.missing));
    if (scenario->n_samples + count > DS_MAX_SIM_SAMPLES)
        return ds_fail(in->task, DS_EINPUT, "the limit is %d samples", DS_MAX_SIM_SAMPLES);
    if (!ds_reserve(&scenario->samples, &scenario->capacity, scenario->n_samples + count,
                    sizeof sample))
        return ds_no_memory(in->task, "the scenario");
    for (size_t i = 0; i < count; i++) {
        sample.number = ++scenario->pops[sample.pop].n_samples;
        scenario->samples[scenario->n_samples++] = sample;
    }
    return DS_OK;
}

static ds_status read_sample(parser *in)
{
    ds_sim_sample sample = {.origin = DS_FOUNDER};
    size_t count;
    DS_TRY(read_known_pop(in, &sample.pop));
    DS_TRY(read_count(in, "a number of samples", DS_MAX_SIM_SAMPLES, &count));
    return add_samples(in, sample, count);
}

static ds_status read_relative(parser *in, ds_sim_origin origin)
{
    const ds_scenario *scenario = in->scenario;
    ds_sim_sample sample = {.origin = origin};
    DS_TRY(read_known_pop(in, &sample.pop));
    DS_TRY(expect(in, "of"));
    const size_t n_earlier = scenario->pops[sample.pop].n_samples;
    if (n_earlier == 0)
        return ds_fail(in->task, DS_EINPUT, "%s has no samples yet",
                       scenario->names.at[sample.pop]);
    for (size_t side = 0; side < (origin == DS_CHILD ? 2U : 1U); side++) {
        size_t number, at = 0;
        DS_TRY(read_count(in, "the number of an earlier sample", n_earlier, &number));
        while (scenario->samples[at].pop != sample.pop || scenario->samples[at].number != number)
            at++;
        sample.parent[side] = at;
    }
    return add_samples(in, sample, 1);
}

static ds_status read_child(parser *in)
{
    return read_relative(in, DS_CHILD);
}

static ds_status read_duplicate(parser *in)
{
    return read_relative(in, DS_COPY);
}

static ds_status read_markers(parser *in)
{
    return read_count(in, "a number of markers", DS_MAX_SIM_MARKERS, &in->scenario->n_markers);
}

static ds_status read_missing(parser *in)
{
    return read_share(in, 1, &in->missing);
}

static ds_status add_ancestry(parser *in, size_t pop)
{
    ds_scenario *scenario = in->scenario;
    for (size_t c = 0; c < scenario->k; c++)
        if (scenario->ancestor[c] == pop)
            return ds_fail(in->task, DS_EINPUT, "%s is listed twice", scenario->names.at[pop]);
    if (scenario->k == DS_MAX_SIM_ANCESTRIES)
        return ds_fail(in->task, DS_EINPUT, "an 'ancestries' line must name at most %d populations",
                       DS_MAX_SIM_ANCESTRIES);
    scenario->ancestor[scenario->k++] = pop;
    return DS_OK;
}

static ds_status read_ancestries(parser *in)
{
    do {
        size_t pop;
        DS_TRY(read_known_pop(in, &pop));
        DS_TRY(add_ancestry(in, pop));
    } while (*in->word);
    return DS_OK;
}

static ds_status read_statement(parser *in)
{
    static const struct {
        const char *keyword;
        ds_status (*read)(parser *in);
    } statements[] = {
        {"markers", read_markers},     {"missing", read_missing},       {"split", read_split},
        {"pulse", read_pulse},         {"sample", read_sample},         {"child", read_child},
        {"duplicate", read_duplicate}, {"ancestries", read_ancestries},
    };
    advance(in);
    if (!*in->word)
        return DS_OK;
    for (size_t i = 0; i < DS_COUNT(statements); i++) {
        if (accept(in, statements[i].keyword)) {
            DS_TRY(statements[i].read(in));
            return *in->word ? unexpected(in, "the end of the line") : DS_OK;
        }
    }
    return unexpected(in, "markers, missing, split, pulse, sample, child, duplicate or ancestries");
}

static ds_status choose_default_ancestries(parser *in)
{
    const ds_scenario *scenario = in->scenario;
    bool needs_root = scenario->pops[0].n_samples > 0;
    for (size_t p = 1; p < scenario->names.n; p++) {
        const ds_sim_pop *pop = &scenario->pops[p];
        if (pop->n_sources == 1 && pop->source[0] == 0)
            DS_TRY(add_ancestry(in, p));
        for (size_t s = 0; pop->n_sources > 1 && s < pop->n_sources; s++)
            needs_root |= pop->source[s] == 0;
    }
    return needs_root ? add_ancestry(in, 0) : DS_OK;
}

/* A lineage belongs to the first of the ancestries that it meets on its way back to the root. */
static ds_status trace_ancestry(parser *in)
{
    ds_scenario *scenario = in->scenario;
    for (size_t p = 0; p < scenario->names.n; p++) {
        const ds_sim_pop *pop = &scenario->pops[p];
        bool is_ancestor = false;
        double total = 0;
        for (size_t c = 0; c < scenario->k; c++)
            is_ancestor |= scenario->ancestor[c] == p;
        for (size_t c = 0; c < scenario->k; c++) {
            scenario->ancestry[p][c] = scenario->ancestor[c] == p;
            for (size_t s = 0; !is_ancestor && s < pop->n_sources; s++)
                scenario->ancestry[p][c] += pop->share[s] * scenario->ancestry[pop->source[s]][c];
            total += scenario->ancestry[p][c];
        }
        if (pop->n_samples && total < 1 - 1e-9) {
            in->line = pop->line;
            return ds_fail(in->task, DS_EINPUT,
                           "%s is sampled but does not descend wholly from the 'ancestries'",
                           scenario->names.at[p]);
        }
    }
    return DS_OK;
}

static ds_status finish(parser *in)
{
    ds_scenario *scenario = in->scenario;
    in->line = 0;
    if (scenario->n_samples == 0)
        return ds_fail(in->task, DS_EINPUT, "nobody is sampled: add a line like 'sample root 20'");
    for (size_t i = 0; i < scenario->n_samples; i++)
        if (isnan(scenario->samples[i].missing))
            scenario->samples[i].missing = in->missing;
    if (scenario->k == 0)
        DS_TRY(choose_default_ancestries(in));
    return trace_ancestry(in);
}

static ds_status read_all(parser *in, ds_input *input)
{
    in->scenario->n_markers = DEFAULT_MARKERS;
    DS_TRY(add_pop(in, "root", (ds_sim_pop){0}));
    ds_line line;
    do {
        DS_TRY(ds_read_line(input, in->task, &line));
        if (line.text)
            line.text[strcspn(line.text, "#")] = '\0';
        in->rest = line.text;
        in->line = input->line;
        const ds_status status = line.text ? read_statement(in) : finish(in);
        if (status != DS_OK) {
            ds_explain_at(in->task, input->path, in->line, "%s", in->task->message);
            return status;
        }
    } while (line.text);
    return DS_OK;
}

ds_status ds_scenario_read(const char *path, ds_task *task, ds_scenario **out)
{
    parser in = {.scenario = ds_alloc(1, sizeof *in.scenario), .task = task};
    if (!in.scenario)
        return ds_no_memory(task, "the scenario");
    ds_input input = {0};
    ds_status status = ds_input_open(&input, path, task);
    if (status == DS_OK)
        status = read_all(&in, &input);
    ds_input_close(&input);
    if (status == DS_OK)
        *out = in.scenario;
    else
        ds_scenario_free(in.scenario);
    return status;
}

void ds_scenario_free(ds_scenario *scenario)
{
    if (!scenario)
        return;
    ds_names_free(&scenario->names);
    free(scenario->samples);
    free(scenario);
}
