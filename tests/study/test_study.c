#include "core/ancestry/ancestry.h"
#include "core/paint/badmixture.h"
#include "core/qc/prune.h"
#include "core/study/study.h"
#include "tests/support/cohort.h"
#include "tests/support/program.h"
#include "tests/support/session.h"

#include <semaphore.h>

TEST(scopes_share_what_their_differences_do_not_touch)
{
    session s;
    session_open(&s, SAMPLE_DATA, NULL, ds_options_default());
    const ds_result *tree = session_get(&s, DS_TREE, 0), *pca = session_get(&s, DS_PCA, 0);
    ds_options options = s.scope->options;
    options.pcs = 3;
    s.scope = ds_study_scope(s.study, NULL, NULL, 0, NULL, &options);
    ck_assert_int_eq(ds_study_peek(s.study, s.scope, (ds_request){DS_PCA, 0, 0}).state, DS_WAITING);
    ck_assert(session_get(&s, DS_TREE, 0) == tree && session_get(&s, DS_PCA, 0) != pca);
    options.maf = 0.2;
    s.scope = ds_study_scope(s.study, NULL, NULL, 0, NULL, &options);
    ck_assert(session_get(&s, DS_TREE, 0) != tree);
    session_close(&s);
}

TEST(a_drill_down_inherits_its_pruning_and_takes_donors_from_the_tree)
{
    session s;
    session_open(&s, SAMPLE_DATA, NULL, ds_options_default());
    const ds_pruned parent = ds_pruned_of(session_get(&s, DS_PRUNE, 0));
    uint32_t samples[40];
    const char *labels[40] = {"a", "a", "b", "b", "c"};
    for (uint32_t i = 0; i < 40; i++)
        samples[i] = 3 * i;
    s.scope = ds_study_scope(s.study, s.scope, samples, 40, labels, &s.scope->options);
    const ds_pruned child = ds_pruned_of(session_get(&s, DS_PRUNE, 0));
    size_t n_shared = 0;
    for (size_t j = 0; j < parent.n_markers && n_shared < child.n_markers; j++)
        n_shared += parent.markers[j] == child.markers[n_shared];
    ck_assert(n_shared == child.n_markers && n_shared > parent.n_markers * 3 / 4);
    const ds_palettes palettes = ds_palettes_of(session_get(&s, DS_BADMIXTURE, 2));
    ck_assert(palettes.from_tree && palettes.n_groups > 2 && palettes.n_samples == 40);
    session_close(&s);
}

TEST(a_failure_reaches_what_rests_on_it)
{
    session s;
    session_open(&s, SAMPLE_DATA, NULL, ds_options_default());
    const ds_scope *few =
        ds_study_scope(s.study, NULL, (const uint32_t[]){0, 40, 80}, 3, NULL, &s.scope->options);
    const ds_request request = {DS_BADMIXTURE, 6, 0};
    ck_assert(ds_study_want(s.study, few, &request, 1, 1) && ds_study_wait(s.study, 100));
    const ds_answer answer = ds_study_peek(s.study, few, request);
    ck_assert(answer.state == DS_FAILED && answer.status == DS_EUNSUPPORTED && !answer.result);
    ASSERT_HAS(answer.message, "K=6 needs 6 samples");
    session_close(&s);
}

static void count_wake(void *wakes)
{
    sem_post(wakes);
}

TEST(previews_interruptions_and_cancelling_change_no_result)
{
    ds_options options = ds_options_default();
    options.k = (ds_range){4, 5};
    options.runs = 1;
    session calm;
    session_open(&calm, SAMPLE_DATA, NULL, options);
    const ds_ancestry expected = ds_ancestry_of(session_get(&calm, DS_ADMIXTURE, 5));

    sem_t wakes;
    sem_init(&wakes, 0, 0);
    ds_study *study = NULL;
    ds_task task = {0};
    ASSERT_OK(ds_study_open(&calm.source,
                            &(ds_study_config){3, true, count_wake, .context = &wakes}, &task,
                            &study),
              &task);
    ck_assert(ds_study_wait(study, 100));
    const ds_scope *scope = ds_study_scope(study, NULL, NULL, 0, NULL, &options);
    ds_request requests[] = {
        {DS_PCA, 0, 0}, {DS_BADMIXTURE, 5, 0}, {DS_TREE, 0, 0}, {DS_PCA, 0, 0}};
    for (size_t turn = 0; turn < 12; turn++) {
        ck_assert(ds_study_want(study, scope, requests + turn % 2, 3, 1));
        if (turn % 4 == 3) {
            ds_study_cancel(study);
            ck_assert(ds_study_wait(study, 100) && ds_study_activity(study).paused);
            ds_study_resume(study);
        } else if (ds_study_activity(study).busy) {
            sem_wait(&wakes);
        }
    }
    ck_assert(ds_study_wait(study, 100) && !ds_study_activity(study).busy);
    const ds_answer answer = ds_study_peek(study, scope, (ds_request){DS_ADMIXTURE, 5, 0});
    ck_assert_int_eq(answer.state, DS_DONE);
    ck_assert(memcmp(ds_ancestry_of(answer.result).q, expected.q,
                     expected.n_samples * 5 * sizeof(double)) == 0);
    ds_result_release(answer.result);
    ds_study_free(study);
    session_close(&calm);
}

TEST(options_read_back_as_written_and_bad_ones_change_nothing)
{
    static const char *const good[][2] = {{"k", "3-9"},    {"k", "6"},      {"maf", "0.123456789"},
                                          {"maf", "auto"}, {"no-qc", "on"}, {"seed", "0"}};
    static const char *const bad[][2] = {{"k", "9-3"},   {"k", "31"},    {"k", "2-"},
                                         {"maf", "nan"}, {"runs", "-1"}, {"pcs", "2x"},
                                         {"no-qc", "1"}};
    ds_options options = ds_options_default();
    ds_task task = {0};
    for (size_t i = 0; i < DS_COUNT(good); i++) {
        ds_text text = {0};
        ASSERT_OK(ds_option_set(ds_option_find(good[i][0]), good[i][1], &options, &task), &task);
        ds_option_format(ds_option_find(good[i][0]), &options, &text);
        ck_assert_str_eq(text.bytes, good[i][1]);
        ds_text_free(&text);
    }
    for (size_t i = 0; i < DS_COUNT(bad); i++)
        ck_assert_int_eq(ds_option_set(ds_option_find(bad[i][0]), bad[i][1], &options, &task),
                         DS_EUSAGE);
    ck_assert(options.k.low == 6 && options.k.high == 6 && options.pcs == 10 && options.no_qc);
}
