#include "src/outputs.h"

#include "core/ancestry/ancestry.h"
#include "core/pca/pca.h"

#include <string.h>

static bool has_frequencies(const ds_result *result)
{
    return ds_ancestry_of(result).n_markers > 0;
}

static bool has_loadings(const ds_result *result)
{
    return ds_pca_model_of(result).n_markers > 0;
}

static bool was_fitted(const ds_result *result)
{
    return !ds_ancestry_of(result).imported;
}

/* These cover other markers than the pruned ones that fits share. */
static bool has_imported_frequencies(const ds_result *result)
{
    return has_frequencies(result) && !was_fitted(result);
}

const cli_output cli_outputs[CLI_N_OUTPUTS] = {
    {"qc", DS_HARDY, .files = {{"markers.tsv", .write = ds_write_markers}}},
    {"prune", DS_PRUNE, .files = {{"prune.in", .write = ds_write_pruned}}},
    {"kinship", DS_RELATIONS, .files = {{"kinship.tsv", .write = ds_write_kinship}}},
    {"pca", DS_PCA, .by_default = true,
     .files = {{"pca.tsv", .write = ds_write_scores},
               {"pca.covar", .write = ds_write_covariates},
               {"pca.eigen.tsv", .write = ds_write_eigenvalues}}},
    {"loadings", DS_PCA,
     .files = {{"pca.loadings.tsv", .write = ds_write_loadings, .applies = has_loadings}}},
    {"findings", DS_FINDINGS, .by_default = true,
     .files = {{"findings.tsv", .write = ds_write_findings}}},
    {"distance", DS_DISTANCE, .files = {{"distance.tsv", .write = ds_write_distances}}},
    {"mds", DS_MDS,
     .files = {{"mds.tsv", .write = ds_write_mds},
               {"mds.eigen.tsv", .write = ds_write_eigenvalues}}},
    {"admixture", DS_ADMIXTURE, .by_default = true, .each_k = true,
     .files = {{"admixture.K.Q", .write = ds_write_q},
               {"admixture.K.P", .write = ds_write_p, .applies = has_frequencies},
               {"admixture.K.tsv", .write = ds_write_ancestry},
               {"admixture.markers.tsv", .write = ds_write_p_markers, .applies = was_fitted},
               {"admixture.K.markers.tsv", .write = ds_write_p_markers,
                .applies = has_imported_frequencies},
               {"admixture.tsv", .write = ds_write_runs, .header = DS_RUNS_HEADER}}},
    {"tree", DS_TREE, .by_default = true,
     .files = {{"tree.nwk", .write = ds_write_newick}, {"tree.tsv", .write = ds_write_cuts}}},
    {"paint", DS_PAINT, .files = {{"paint.chunkcounts.out", .write = ds_write_chunk_counts}}},
    {"badmixture", DS_BADMIXTURE, .by_default = true, .each_k = true,
     .files = {{"badmixture.K.residuals.tsv", .write = ds_write_residuals},
               {"badmixture.K.palettes.tsv", .write = ds_write_ancestral_palettes}}},
    {"fst", DS_FST, .by_default = true, .files = {{"fst.tsv", .write = ds_write_fst}}},
    [CLI_AXES] = {"axes", DS_PCA, .files = {{.name = "reference.axes"}}},
    [CLI_REPORT] = {"report", DS_QC, .by_default = true, .files = {{.name = "report.html"}}},
};

const char *cli_output_name(size_t index)
{
    return index < CLI_N_OUTPUTS ? cli_outputs[index].name : NULL;
}

bool cli_file_has_k(const cli_file *file)
{
    return strstr(file->name, ".K.") != NULL;
}

cli_file_name cli_file_name_at(const cli_file *file, size_t k)
{
    cli_file_name name;
    const char *at = strstr(file->name, ".K.");
    if (at)
        snprintf(name.text, sizeof name.text, "%.*s.%zu.%s", (int)(at - file->name), file->name, k,
                 at + 3);
    else
        snprintf(name.text, sizeof name.text, "%s", file->name);
    return name;
}
