#include "ui/model.h"

#include "core/ancestry/ancestry.h"
#include "core/findings/findings.h"
#include "core/qc/qc.h"

#include <string.h>

static bool depends_on_k(ds_analysis analysis)
{
    return analysis == DS_ADMIXTURE || analysis == DS_BADMIXTURE;
}

void ui_model_set(ui_model *model, ds_request request, ds_answer answer)
{
    ds_answer *held = &model->answers[request.analysis][request.k];
    model->n_changes += held->result != answer.result || held->state != answer.state;
    if (held->result != answer.result)
        model->stamps[request.analysis][request.k] = ++model->clock;
    ds_result_release(held->result);
    *held = answer;
}

void ui_model_refresh(ui_model *model, ds_study *study, const ds_scope *scope, const uint8_t *runs)
{
    if (scope != model->scope)
        ui_model_free(model);
    model->scope = scope;
    for (ds_analysis analysis = 0; analysis < DS_N_ANALYSES; analysis++) {
        const ds_range ks = depends_on_k(analysis) ? scope->options.k : (ds_range){0, 0};
        for (size_t k = ks.low; k <= ks.high && analysis != DS_FIT; k++) {
            const ds_request request = {analysis, k, runs[k]};
            ui_model_set(model, request, ds_study_peek(study, scope, request));
        }
    }
}

void ui_model_free(ui_model *model)
{
    for (size_t analysis = 0; analysis < DS_N_ANALYSES; analysis++)
        for (size_t k = 0; k <= DS_MAX_K; k++)
            ds_result_release(model->answers[analysis][k].result);
    for (size_t i = 0; i < UI_N_CACHES; i++)
        ds_arena_free(&model->caches[i].arena);
    memset(model, 0, sizeof *model);
}

const char *ui_model_absence(const ui_model *model, ds_analysis analysis, size_t k)
{
    const ds_answer *answer = &model->answers[analysis][k];
    if (answer->state == DS_FAILED)
        return answer->message;
    return answer->state == DS_RUNNING ? "computing…" : "waiting…";
}

const char *ui_model_caveat(const ui_model *model, ds_analysis analysis, size_t k)
{
    const ds_answer *answer = &model->answers[analysis][k];
    if (!answer->result)
        return NULL;
    if (answer->state != DS_DONE)
        return "preview";
    const ds_result *fit = depends_on_k(analysis) ? ui_model_result(model, DS_ADMIXTURE, k) : NULL;
    return fit && !ds_ancestry_of(fit).converged ? "not converged" : NULL;
}

bool ui_model_imported(const ui_model *model, ds_analysis analysis, size_t k)
{
    const ds_imports *imports = &model->scope->data->imports;
    if (analysis == DS_PCA)
        return imports->pca.name != NULL;
    if (analysis == DS_BADMIXTURE)
        return imports->chunks.name != NULL;
    return analysis == DS_ADMIXTURE && ds_imported_runs_at(imports, k) > 0;
}

ds_roles ui_model_roles(const ui_model *model)
{
    const ds_result *panel = ui_model_result(model, DS_PANEL, 0);
    const ds_result *known = panel ? panel : ui_model_result(model, DS_QC, 0);
    return known ? ds_roles_of(known) : (ds_roles){0};
}

int32_t ui_model_row(const ui_model *model, int32_t sample)
{
    if (!model->scope || sample < 0)
        return UI_NO_ROW;
    size_t low = 0, high = model->scope->n_samples;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(model->scope->samples[middle] <= (uint32_t)sample ? &low : &high) = middle;
    }
    return high > 0 && model->scope->samples[low] == (uint32_t)sample ? (int32_t)low : UI_NO_ROW;
}

bool ui_model_is_sparse(const ui_model *model)
{
    const ds_result *qc = ui_model_result(model, DS_QC, 0);
    return qc && ds_qc_of(qc).is_sparse && !model->scope->data->imports.saved;
}

size_t ui_model_reference_size(const ui_model *model)
{
    const ds_scope *scope = model->scope;
    size_t n = 0;
    for (size_t row = 0; scope && scope->is_reference && row < scope->n_samples; row++)
        n += scope->is_reference[row];
    return n;
}

void ui_model_findings(const ui_model *model, ds_text *out)
{
    const ds_result *findings = ui_model_result(model, DS_FINDINGS, 0);
    for (size_t i = 0; findings && i < ds_findings_count(findings); i++) {
        ds_text_append_plain(out, ds_finding_at(findings, i).message);
        ds_text_append(out, "\n", 1);
    }
}

static void add_new_lines(ds_text *out, const char *lines)
{
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        if (length && !memmem(ds_text_string(out), out->length, lines, length)) {
            ds_text_append(out, lines, length);
            ds_text_append(out, "\n", 1);
        }
        lines += length + (lines[length] == '\n');
    }
}

void ui_model_notes(const ui_model *model, ds_text *out)
{
    if (!model->scope)
        return;
    add_new_lines(out, ds_text_string(&model->scope->data->notes));
    for (size_t analysis = 0; analysis < DS_N_ANALYSES; analysis++) {
        for (size_t k = 0; k <= DS_MAX_K; k++) {
            const ds_answer *answer = &model->answers[analysis][k];
            if (answer->state == DS_DONE && answer->result)
                add_new_lines(out, ds_result_text(answer->result, "notes"));
            else if (answer->state == DS_FAILED &&
                     (analysis != DS_FINDINGS || answer->status != DS_EUNSUPPORTED))
                add_new_lines(out, answer->message);
        }
    }
}

ui_cache *ui_model_cache(ui_model *model, ui_cache_id id, ui_cache_key key)
{
    ui_cache *cache = &model->caches[id];
    if (!cache->value || memcmp(&cache->key, &key, sizeof key) != 0) {
        ds_arena_free(&cache->arena);
        *cache = (ui_cache){.key = key};
    }
    return cache;
}

void *ui_cache_keep(ui_cache *cache, void *value)
{
    return cache->value = cache->arena.failed ? NULL : value;
}
