#include "core/kernels/isa/isa.h"

#define QUOTE(word) #word
#define NAME_OF(isa) QUOTE(isa)

const ds_kernels KERNEL(table) = {
    .name = NAME_OF(DS_ISA),
    .pack_calls = KERNEL(pack_calls),
    .split_bed = KERNEL(split_bed),
    .parse_gt = KERNEL(parse_gt),
};
