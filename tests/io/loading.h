/* Opening files in tests. */
#ifndef TESTS_IO_LOADING_H
#define TESTS_IO_LOADING_H

#include "core/io/load.h"
#include "tests/support/test.h"

/* On three threads. Leaves any message in `task`. */
ds_status try_load(const char *path, const char *pops, ds_task *task, ds_dataset **data);
ds_dataset *must_load(const char *path, const char *pops);

/* Loading fails with DS_EINPUT, naming the labels if there are any, and saying `cause`. */
void assert_refused(const char *path, const char *pops, const char *cause);
void assert_noted(const ds_dataset *data, const char *words);
/* `calls` has a character a sample: 0, 1, 2 or '.'. */
void assert_calls(const ds_dataset *data, size_t marker, const char *calls);

void write_bytes(const char *path, const void *bytes, size_t length);

/* Writes a VCF file of these tab-separated samples. Spaces in `records` stand for tabs. */
test_path write_vcf(const char *samples, const char *records);

#endif
