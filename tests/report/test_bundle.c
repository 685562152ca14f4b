#include "core/report/bundle.h"

#include "tests/support/program.h"

#include <stdlib.h>
#include <unistd.h>

static ds_task task;

static ds_bundle *open_bundle(void)
{
    ds_bundle *bundle;
    ASSERT_OK(ds_bundle_open(scratch_path("deep/out").text, "record.json", &task, &bundle), &task);
    return bundle;
}

static void stage(ds_bundle *bundle, const char *name, const char *text)
{
    FILE *file = NULL;
    ASSERT_OK(ds_bundle_begin(bundle, name, &task, &file), &task);
    fputs(text, file);
    ASSERT_OK(ds_bundle_end(bundle, NULL, &task), &task);
}

static ds_status commit(ds_bundle *bundle)
{
    json_t *record = json_object();
    const ds_status status = ds_bundle_commit(bundle, record, NULL, &task);
    json_decref(record);
    ds_bundle_free(bundle);
    return status;
}

static void write_a_and_b(void)
{
    ds_bundle *bundle = open_bundle();
    stage(bundle, "a", "first");
    stage(bundle, "b", "first");
    ASSERT_OK(commit(bundle), &task);
}

static void assert_folder(const char *names, const char *text_of_a)
{
    const test_path found = list_folder(scratch_path("deep/out").text);
    ck_assert_str_eq(found.text, names);
    char *text = read_text_file(scratch_path("deep/out/a").text);
    ck_assert_str_eq(text, text_of_a);
    free(text);
}

TEST(nothing_changes_without_a_commit)
{
    write_a_and_b();
    ds_bundle *bundle = open_bundle();
    stage(bundle, "a", "second");
    stage(bundle, "c", "second");
    ds_bundle_free(bundle);
    assert_folder("a b record.json ", "first");
}

TEST(a_commit_replaces_and_moves_only_our_files)
{
    write_a_and_b();
    write_text_file(scratch_path("deep/out/notes").text, "mine");
    ds_bundle *bundle = open_bundle();
    stage(bundle, "a", "second");
    ASSERT_OK(commit(bundle), &task);
    assert_folder("a earlier.1 notes record.json ", "second");
    ASSERT_HAS(ds_text_string(&task.notes), "out/earlier.1.");
    const test_path moved = list_folder(scratch_path("deep/out/earlier.1").text);
    ck_assert_str_eq(moved.text, "b record.json ");
}

TEST(an_edited_file_is_the_users)
{
    write_a_and_b();
    write_text_file(scratch_path("deep/out/a").text, "First");
    ds_bundle *bundle = open_bundle();
    ck_assert_int_eq(ds_bundle_claim(bundle, "a", &task), DS_EIO);
    ASSERT_HAS(task.message, "has changed");
    ASSERT_OK(commit(bundle), &task);
    assert_folder("a earlier.1 record.json ", "First");
}

TEST(a_file_that_appears_during_the_work_is_kept)
{
    ds_bundle *bundle = open_bundle();
    stage(bundle, "b", "ours");
    stage(bundle, "a", "ours");
    write_text_file(scratch_path("deep/out/a").text, "mine");
    ck_assert_int_eq(commit(bundle), DS_EIO);
    assert_folder("a ", "mine");
}

TEST(a_link_is_neither_followed_nor_replaced)
{
    write_a_and_b();
    ck_assert_int_eq(unlink(scratch_path("deep/out/b").text), 0);
    ck_assert_int_eq(symlink("a", scratch_path("deep/out/b").text), 0);
    ds_bundle *bundle = open_bundle();
    stage(bundle, "b", "second");
    ck_assert_int_eq(commit(bundle), DS_EIO);
    assert_folder("a b record.json ", "first");
}

TEST(a_record_has_no_say_outside_its_folder)
{
    write_a_and_b();
    write_text_file(scratch_path("deep/outside").text, "first");
    const test_path path = scratch_path("deep/out/record.json");
    json_t *record = json_load_file(path.text, 0, NULL), *files = json_object_get(record, "files");
    ck_assert_int_eq(json_object_set(files, "../outside", json_object_get(files, "a")), 0);
    ck_assert_int_eq(json_dump_file(record, path.text, 0), 0);
    json_decref(record);
    ASSERT_OK(commit(open_bundle()), &task);
    ck_assert_int_eq(access(scratch_path("deep/outside").text, F_OK), 0);
}

TEST(records_of_other_programs_and_versions_are_refused)
{
    static const char *const cases[][2] = {
        {"{\"program\": \"other\", \"format_version\": 1}", "no record of writing"},
        {"not JSON", "no record of writing"},
        {"{\"program\": \"demescope\", \"format_version\": 2}", "format version 2"},
    };
    for (size_t i = 0; i < DS_COUNT(cases); i++) {
        ds_bundle *bundle;
        write_text_file(scratch_path("record.json").text, cases[i][0]);
        ck_assert_int_eq(ds_bundle_open(scratch_path(".").text, "record.json", &task, &bundle),
                         DS_EIO);
        ASSERT_HAS(task.message, cases[i][1]);
        ds_bundle_free(bundle);
    }
}

TEST(one_bundle_at_a_time_holds_the_lock)
{
    ds_bundle *first = open_bundle(), *second = open_bundle();
    ASSERT_OK(ds_bundle_lock(first, &task), &task);
    ck_assert_int_eq(ds_bundle_lock(second, &task), DS_EIO);
    ds_bundle_free(first);
    ASSERT_OK(ds_bundle_lock(second, &task), &task);
    ds_bundle_free(second);
}
