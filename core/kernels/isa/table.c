#include "core/kernels/isa/isa.h"

#define QUOTE(word) #word
#define NAME_OF(isa) QUOTE(isa)

const ds_kernels KERNEL(table) = {
    .name = NAME_OF(DS_ISA),
    .pack_calls = KERNEL(pack_calls),
    .split_bed = KERNEL(split_bed),
    .split_counts = KERNEL(split_counts),
    .spread_bits = KERNEL(spread_bits),
    .gather_heads = KERNEL(gather_heads),
    .parse_gt = KERNEL(parse_gt),
    .select_bits = KERNEL(select_bits),
    .fill_row = KERNEL(fill_row),
    .transpose = KERNEL(transpose),
    .count_groups = KERNEL(count_groups),
    .count_samples = KERNEL(count_samples),
    .describe_markers = KERNEL(describe_markers),
    .find_linked = KERNEL(find_linked),
    .count_pairs = KERNEL(count_pairs),
    .multiply_markers = KERNEL(multiply_markers),
    .multiply_samples = KERNEL(multiply_samples),
    .gram_fill = KERNEL(gram_fill),
    .gram_add = KERNEL(gram_add),
    .admix_markers = KERNEL(admix_markers),
    .admix_samples = KERNEL(admix_samples),
    .admix_step = KERNEL(admix_step),
    .admix_coast = KERNEL(admix_coast),
    .add_floats = KERNEL(add_floats),
};
