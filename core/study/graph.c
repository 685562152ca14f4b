#include "core/study/graph.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ds_request request;
    ds_node *node;
} memo;

struct ds_graph_scope {
    ds_scope scope; /* first, so that one converts to the other */
    ds_graph_scope *older;
    ds_key samples_key, labels_key;
    size_t n_memos, capacity;
    memo *memos;
    uint32_t samples[];
};

static ds_key mix_markers(ds_key key, const ds_marker *markers, size_t n)
{
    uint64_t fields[DS_SLAB_ROWS][2]; /* the struct's padding is not ours to read */
    for (size_t j = 0; j < n; j++) {
        uint32_t morgans;
        memcpy(&morgans, &markers[j].morgans, sizeof morgans);
        fields[j][0] = (uint64_t)markers[j].position;
        fields[j][1] = (uint64_t)morgans << 32 | (uint32_t)markers[j].chrom;
    }
    return ds_key_mix(key, fields, n * sizeof fields[0]);
}

ds_key ds_data_key(const ds_dataset *data)
{
    const ds_geno *geno = &data->geno;
    ds_key key = ds_key_mix((ds_key){0}, data->samples.ploidy, data->samples.n);
    for (size_t j = 0; j < geno->n_markers; j += DS_SLAB_ROWS) {
        const size_t n = ds_min(DS_SLAB_ROWS, geno->n_markers - j),
                     plane = n * geno->words * sizeof(uint64_t);
        key =
            mix_markers(ds_key_mix(key, ds_geno_row(geno, j), 2 * plane), data->markers.at + j, n);
        if (geno->phase_slabs)
            key = ds_key_mix(key, ds_geno_phase(geno, j), plane);
    }
    return key;
}

/* A scope with nobody of the reference, or nobody else, has none. */
static void set_reference(ds_graph_scope *own, const uint8_t *given)
{
    const size_t n = own->scope.n_samples;
    const uint8_t *of_data = own->scope.data->samples.is_reference;
    uint8_t *flags = (uint8_t *)(own->samples + n);
    for (size_t i = 0; i < n; i++)
        flags[i] = given ? given[i] != 0 : of_data && of_data[own->samples[i]];
    own->scope.is_reference = memchr(flags, 0, n) && memchr(flags, 1, n) ? flags : NULL;
}

static ds_key mix_factor(ds_key key, const ds_names *levels, const int32_t *of, size_t n)
{
    for (size_t level = 0; level < levels->n; level++)
        key = ds_key_mix_text(key, levels->at[level]);
    return ds_key_mix(key, of, n * sizeof *of);
}

static ds_key mix_names(ds_key key, const ds_dataset *data)
{
    for (size_t c = 0; c < data->samples.n_columns; c++) {
        const ds_column *column = &data->samples.columns[c];
        key = mix_factor(ds_key_mix_text(key, column->name), &column->values.levels,
                         column->values.of, data->samples.n);
    }
    return mix_factor(key, &data->markers.chroms, NULL, 0);
}

const ds_scope *ds_graph_add_scope(ds_graph *graph, const ds_scope *scope,
                                   const char *const *labels, ds_key data_key)
{
    const size_t n = scope->n_samples;
    ds_graph_scope *own = ds_alloc(1, sizeof *own + n * (sizeof(uint32_t) + 1));
    const char **inherited = ds_alloc(n, sizeof *inherited);
    for (size_t i = 0; own && inherited && i < n; i++) {
        own->samples[i] = scope->samples ? scope->samples[i] : (uint32_t)i;
        inherited[i] = ds_factor_label(&scope->data->samples.pops, own->samples[i]);
    }
    ds_factor pops;
    const bool complete = own && inherited && ds_factor_init(&pops, labels ? labels : inherited, n);
    free(inherited);
    if (!complete) {
        free(own);
        return NULL;
    }
    own->scope =
        (ds_scope){scope->data,  scope->parent, n,
                   own->samples, pops,          ds_options_for(scope->data, &scope->options),
                   NULL};
    set_reference(own, scope->is_reference);
    own->samples_key = ds_key_mix(data_key, own->samples, n * sizeof(uint32_t));
    own->labels_key = mix_factor((ds_key){0}, &pops.levels, pops.of, n);
    own->older = graph->scopes;
    graph->scopes = own;
    return &own->scope;
}

static bool is_listed(const char *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = list; (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static bool find_key(const ds_graph_scope *own, ds_node *node)
{
    const ds_analysis_row *row = node->row;
    ds_text recipe = {0};
    ds_text_printf(&recipe, "%s %s %s %u %zu %zu", DS_VERSION,
                   ds_analysis_name(node->request.analysis), row->name, row->version,
                   node->request.k, node->request.run);
    for (const ds_option *option = ds_option_table; option < ds_option_table + ds_n_options;
         option++) {
        if (is_listed(row->options, option->name)) {
            ds_text_printf(&recipe, " %s=", option->name);
            ds_option_format(option, &own->scope.options, &recipe);
        }
    }
    node->key = ds_key_mix_text(own->samples_key, ds_text_string(&recipe));
    ds_spans content = {0};
    if (row->list_content)
        row->list_content(&own->scope, node->request, &content);
    for (size_t i = 0; i < DS_COUNT(content.at); i++)
        if (content.at[i].length)
            node->key = ds_key_mix(node->key, content.at[i].bytes, content.at[i].length);
    if (row->uses_reference && own->scope.is_reference)
        node->key = ds_key_mix(node->key, own->scope.is_reference, own->scope.n_samples);
    if (row->uses_names)
        node->key = mix_names(node->key, own->scope.data);
    if (row->uses_labels)
        node->key = ds_key_mix(node->key, &own->labels_key, sizeof(ds_key));
    for (size_t i = 0; i < node->n_inputs; i++)
        node->key = ds_key_mix(node->key, &node->inputs[i]->key, sizeof(ds_key));
    const bool complete = !recipe.failed;
    ds_text_free(&recipe);
    return complete;
}

static ds_node *make_node(ds_graph *graph, const ds_graph_scope *own, ds_request request)
{
    ds_inputs inputs = {0};
    const ds_analysis_row *row = ds_analysis_row_for(&own->scope, request);
    if (row->list_inputs)
        row->list_inputs(&own->scope, request, &inputs);
    ds_node *node = ds_alloc(1, sizeof *node + inputs.n * sizeof(ds_node *));
    if (!node)
        return NULL;
    *node = (ds_node){.request = request,
                      .row = row,
                      .scope = &own->scope,
                      .n_inputs = inputs.n,
                      .inputs = (ds_node **)(node + 1)};
    bool complete = true;
    for (size_t i = 0; complete && i < inputs.n; i++)
        complete = (node->inputs[i] =
                        ds_graph_node(graph, inputs.at[i].scope, inputs.at[i].request)) != NULL;
    complete = complete && find_key(own, node);
    ds_node *same = complete ? graph->newest : NULL;
    while (same && !ds_key_equal(same->key, node->key))
        same = same->older;
    if (!complete || same) {
        free(node);
        return same;
    }
    node->older = graph->newest;
    return graph->newest = node;
}

ds_node *ds_graph_node(ds_graph *graph, const ds_scope *scope, ds_request request)
{
    ds_graph_scope *own = (ds_graph_scope *)scope;
    for (size_t i = 0; i < own->n_memos; i++) {
        const ds_request known = own->memos[i].request;
        if (known.analysis == request.analysis && known.k == request.k && known.run == request.run)
            return own->memos[i].node;
    }
    ds_node *node = make_node(graph, own, request);
    if (node && ds_reserve(&own->memos, &own->capacity, own->n_memos + 1, sizeof(memo)))
        own->memos[own->n_memos++] = (memo){request, node};
    return node;
}

void ds_graph_free(ds_graph *graph)
{
    while (graph->newest) {
        ds_node *node = graph->newest;
        graph->newest = node->older;
        ds_result_release(node->result);
        free(node->message);
        free(node);
    }
    while (graph->scopes) {
        ds_graph_scope *own = graph->scopes;
        graph->scopes = own->older;
        ds_factor_free(&own->scope.pops);
        free(own->memos);
        free(own);
    }
}
