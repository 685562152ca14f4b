/* run.json: how the files in a folder of results were made. */
#ifndef SRC_RUN_RECORD_H
#define SRC_RUN_RECORD_H

#include "core/report/bundle.h"
#include "src/batch.h"

/* Everything that is known before the analyses end. Reads the inputs for their checksums. NULL
 * without memory. */
json_t *cli_run_record(const cli_call *call, const cli_batch *batch);

/* Prints the notes of the finished analyses, and adds them and the seconds to `record`. */
void cli_run_record_finish(json_t *record, const cli_batch *batch);

/* Earlier files stay if this run would have written the same, had it been asked to. */
ds_still_valid_fn cli_run_still_valid;

#endif
