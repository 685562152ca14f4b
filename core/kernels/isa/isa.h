/* The kernels of the instruction set being compiled. kernels.h says what each does. */
#ifndef DS_KERNELS_ISA_ISA_H
#define DS_KERNELS_ISA_ISA_H

#include "core/kernels/kernels.h"

#ifndef DS_ISA
#define DS_ISA portable
#endif
#define DS_PASTE(name, isa) ds_##name##_##isa
#define DS_EXPAND(name, isa) DS_PASTE(name, isa)
#define KERNEL(name) DS_EXPAND(name, DS_ISA)

extern const ds_kernels KERNEL(table);

void KERNEL(pack_calls)(const uint8_t *calls, size_t n, uint64_t *one, uint64_t *two);
void KERNEL(split_bed)(const uint8_t *bytes, size_t n, uint64_t *one, uint64_t *two);
size_t KERNEL(parse_gt)(const char *text, size_t n, uint8_t *calls);

#endif
