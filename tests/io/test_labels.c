#include "tests/io/loading.h"

#include <math.h>

static test_path genotypes(void)
{
    return write_vcf("a\t007\t7\td", "1 1 . A C . . . GT 0/0 0/1 1/1 0/0\n");
}

static test_path table(const char *text)
{
    const test_path path = scratch_path("labels");
    write_text_file(path.text, text);
    return path;
}

TEST(a_table_reads_the_same_however_it_was_saved)
{
    static const char *const tables[] = {
        "a\tN\n007\tN\n7\tS\nd\tS",
        "sample,pop\r\nd,S\r\n7,S\r\n007,N\r\na,N\r\n",
        "\xef\xbb\xbfsep=;\n;;\nID;Site;GROUP\n\"a\";\"x;\ny\";\"N\"\n007;;N\n7;z;S\nd;z;S\n;;\n",
        "# the population map\na    N  \n007  N\n7\tS\n  d S\n",
        "a\t\tN\n007\tN\n7\t\tS\nd\t\tS\n",
        "a a N\r007 007 N\r7 7 S\rd d S\r",
        "#FID IID Pop_ID\n0 a N\n0 007 N\n0 7 S\n0 d S\n",
        "N,a\nN,007\nS,7\nS,d\n",
        "a M N\n007 F N\n7 U S\nd F S\n",
        "\"year\" \"pop\"\n\"a\" 1 \"N\"\n\"007\" 2 \"N\"\n\"7\" 3 \"S\"\n\"d\" 4 \"S\"\n",
        "Field sheet,2020\n\nid , population\na , N\xc2\xa0\n007, \"N\"\n7,S\nd,S\na,N\nother,W\n",
        "gone\tN\na\tN\n007\tN\n7\tS\nd\tS\n",
        "N\nN\nS\nS\n",
        "Population\nN\nN\nS\nS\n",
    };
    for (size_t t = 0; t < DS_COUNT(tables); t++) {
        ds_dataset *data = must_load(genotypes().text, table(tables[t]).text);
        const ds_factor *pops = &data->samples.pops;
        ck_assert_msg(pops->levels.n == 2, "table %zu: %zu populations", t, pops->levels.n);
        for (size_t i = 0; i < 4; i++)
            ck_assert_pstr_eq(ds_factor_label(pops, i), i < 2 ? "N" : "S");
        ds_dataset_free(data);
    }
}

TEST(other_columns_are_kept_and_mismatches_reported)
{
    ds_dataset *data =
        must_load(genotypes().text, table("id;Site;Population;Lat;Empty\n"
                                          "a;\"Le \"\"Cap\"\"\";C\xc3\xb4te, Nord;40,250\n"
                                          "007;12;;NA\n7;;S;-3\nD;x;W;1\n")
                                        .text);
    const ds_samples *samples = &data->samples;
    ck_assert_str_eq(ds_factor_label(&samples->pops, 0), "C\xc3\xb4te, Nord");
    ck_assert(samples->pops.levels.n == 2 && samples->n_columns == 2);
    ck_assert_str_eq(ds_factor_label(&samples->columns[0].values, 0), "Le \"Cap\"");
    ck_assert_ptr_null(samples->columns[0].numbers);
    ck_assert_str_eq(samples->columns[1].name, "Lat");
    const double *latitudes = samples->columns[1].numbers;
    ck_assert(latitudes[0] == 40.25 && isnan(latitudes[1]) && latitudes[2] == -3 &&
              isnan(latitudes[3]));
    assert_noted(data, "matches 3 of 4 samples");
    assert_noted(data, "match no sample: 1 ('D')");
    assert_noted(data, "without a population: 1 ('d')");
    assert_noted(data, "without one: 1 ('007')");
    ds_dataset_free(data);
}

TEST(lookalike_populations_are_kept_apart_with_a_warning)
{
    ds_dataset *data = must_load(genotypes().text, table("a,Isle\n007,isle\n7,Isle.\nd,N\n").text);
    ck_assert_uint_eq(data->samples.pops.levels.n, 4);
    assert_noted(data, "kept apart: 2 ('isle', 'Isle.')");
    ds_dataset_free(data);
}

TEST(ambiguous_tables_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"w,N\nx,N\ny,S\nz,S\n", "none of its rows matches"},
        {"w\tN\nx\tN\ny\tS\nz\tS\n", "none of its rows matches"},
        {",N\n,N\n,S\n,S\n", "none of its rows matches"},
        {"a\n007\n7\nd\n", "no populations"},
        {"N\nN\nS\n", "3 labels for 4 samples"},
        {"a,N\n\na,S\n", "line 3: sample 'a' is listed twice"},
        {"a,N\n7,C\xf4te\n", "line 2: the text is not UTF-8"},
        {"a,N\n7,\"S\nd,S\n", "line 2: a quotation mark"},
        {"a Coast\n7 Coast North\n", "line 2: found 3 cells"},
        {"id,pop\na,Coast, North\n", "line 2: found 3 cells"},
    };
    for (size_t c = 0; c < DS_COUNT(cases); c++)
        assert_refused(genotypes().text, table(cases[c][0]).text, cases[c][1]);
}

TEST(populations_that_only_look_the_same_get_a_warning)
{
    const test_path vcf = write_vcf("a\tb\tc\td", "1 1 . A G . . . GT 0/0 0/1 1/1 0/0\n");
    const test_path table = scratch_path("alike.tsv");
    write_text_file(table.text, "a\tR\xc3\xado\nb\tRi\xcc\x81o\nc\tFen\nd\t\xef\xbc\xa6"
                                "en\n");
    ds_dataset *data = must_load(vcf.text, table.text);
    assert_noted(data, "yet kept apart: 2");
    ds_dataset_free(data);
}

TEST(sexes_and_parents_are_not_taken_for_populations)
{
    static const char *const cases[][2] = {
        {"X a 0 0 1 -9\nY b 0 0 2 -9\nY c 0 0 0 -9\nY d 0 0 1 -9\n", "X"},
        {"a a 0 0 1 Han\nb b 0 0 2 Han\nc c 0 0 1 San\nd d 0 0 1 San\n", "Han"},
        {"a a 0 0 1 -9\nb b 0 0 2 -9\nc c 0 0 0 -9\nd d 0 0 1 -9\n", NULL},
        {"0 a 0 0 1 1\n0 b 0 0 2 2\n0 c a b -9 1\n0 d 0 0 1 2\n", NULL},
        {"a a 0 0 1\nb b 0 0 2\nc c 0 0 0\nd d 0 0 1\n", NULL},
        {"#FID\tIID\tSEX\tPHENO1\n1\ta\t1\t2\n2\tb\t2\t1\n3\tc\t1\t1\n", NULL},
        {"#IID\tPAT\tMAT\tSEX\na\t0\t0\t1\nb\t0\t0\t2\n", NULL},
        {"#FID\tIID\tSEX\nX\ta\t1\nX\tb\t2\nY\tc\t1\nY\td\t1\n", "X"},
        {"#IID\tPAT\tMAT\tSEX\tsite\na\t0\t0\t1\tBay\nb\t0\t0\t2\tCape\n", "Bay"},
        {"id,sex,site\na,male,Bay\nb,female,Cape\n", "Bay"},
    };
    const test_path vcf = write_vcf("a\tb\tc\td", "1 1 . A G . . . GT 0/0 0/1 1/1 0/1\n");
    const test_path fam = scratch_path("labels.fam");
    for (size_t c = 0; c < DS_COUNT(cases); c++) {
        write_text_file(fam.text, cases[c][0]);
        ds_dataset *data = must_load(vcf.text, fam.text);
        ck_assert_pstr_eq(ds_factor_label(&data->samples.pops, 0), cases[c][1]);
        assert_noted(data, cases[c][1] ? "populations come from" : "names no populations");
        ds_dataset_free(data);
    }
}
