#include "core/findings/findings.h"

#include <string.h>

enum { K, AXIS, STATISTIC, Z, FIRST_WORD, N_NUMBERS };

size_t ds_findings_count(const ds_result *result)
{
    return ds_result_table(result, "numbers").rows;
}

ds_finding ds_finding_at(const ds_result *result, size_t index)
{
    const double *numbers =
        (const double *)ds_result_table(result, "numbers").cells + index * N_NUMBERS;
    const char *kind = ds_result_text(result, "words") + (size_t)numbers[FIRST_WORD];
    const char *subject = kind + strlen(kind) + 1;
    return (ds_finding){kind,
                        (size_t)numbers[K],
                        (size_t)numbers[AXIS],
                        subject,
                        numbers[STATISTIC],
                        numbers[Z],
                        subject + strlen(subject) + 1};
}

void ds_finding_add(ds_finding_list *list, ds_finding finding, const char *format, ...)
{
    const double numbers[N_NUMBERS] = {(double)finding.k, (double)finding.axis, finding.statistic,
                                       finding.z, (double)list->words.length};
    ds_text_append(&list->numbers, (const char *)numbers, sizeof numbers);
    ds_text_append(&list->words, finding.kind, strlen(finding.kind) + 1);
    ds_text_append(&list->words, finding.subject, strlen(finding.subject) + 1);
    va_list arguments;
    va_start(arguments, format);
    ds_text_vprintf(&list->words, format, arguments);
    va_end(arguments);
    ds_text_append(&list->words, "", 1);
}

ds_status ds_findings_finish(ds_finding_list *list, ds_task *task, ds_result *out)
{
    const bool failed = list->words.failed || list->numbers.failed;
    ds_result_copy(out, "numbers", DS_F64, list->numbers.length / (N_NUMBERS * sizeof(double)),
                   N_NUMBERS, list->numbers.bytes);
    ds_result_copy(out, "words", DS_U8, 1, list->words.length, list->words.bytes);
    ds_text_free(&list->words);
    ds_text_free(&list->numbers);
    return failed ? ds_no_memory(task, "findings") : DS_OK;
}
