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
void KERNEL(split_counts)(const uint8_t *bytes, size_t n, bool high_first, uint64_t *one,
                          uint64_t *two);
size_t KERNEL(spread_bits)(const uint8_t *bytes, size_t at, const uint64_t *mask, size_t words,
                           uint64_t *out);
size_t KERNEL(gather_heads)(const char *text, size_t length, size_t n, char *heads);
bool KERNEL(parse_gt)(const char *text, size_t n, char end, uint8_t *calls);
void KERNEL(select_bits)(const uint64_t *a, const uint64_t *b, const uint64_t *keep, size_t words,
                         uint64_t *a_out, uint64_t *b_out);
void KERNEL(fill_row)(const uint64_t *one, const uint64_t *two, size_t row, ds_tile *tile);
void KERNEL(transpose)(const uint64_t *plane, size_t stride, uint64_t *out);
void KERNEL(count_groups)(const ds_tile *tile, const ds_segment *segments, const size_t *starts,
                          size_t n_groups, ds_counts *out);
void KERNEL(count_samples)(const ds_tile *transposed, ds_counts *counts);
void KERNEL(describe_markers)(const ds_tile *tile, ds_spread *spreads);
uint64_t KERNEL(find_linked)(const ds_tile *before, const ds_tile *tile, const ds_spread *spread,
                             size_t row, size_t n, float threshold);
void KERNEL(count_pairs)(const ds_strip *rows, const ds_strip *columns, size_t n_strips, size_t row,
                         bool all, ds_pair_row *out);
void KERNEL(multiply_markers)(const ds_tile *tile, const ds_values *values, const float *thin,
                              float *out);
void KERNEL(multiply_samples)(const ds_tile *tile, const ds_values *values, const float *thin,
                              size_t n_panels, float *out);
void KERNEL(gram_fill)(const ds_tile *tile, const ds_values *values, float scale, size_t at,
                       uint32_t *panel);
void KERNEL(gram_add)(const uint32_t *panel, size_t row, size_t column, float factor,
                      float *square);
void KERNEL(admix_markers)(const ds_tile *transposed, size_t k, const float *q,
                           const float *weights, bool fresh, float *hessian, float *p);
void KERNEL(admix_samples)(const ds_tile *tile, size_t k, const float *q, const float *p,
                           ds_likelihoods *likelihoods, float *gradient, float *hessian);
void KERNEL(admix_step)(size_t k, const float *hessian, float *gradient, float *q);
void KERNEL(admix_coast)(size_t k, float momentum, bool simplex, float *previous, float *block);
void KERNEL(add_floats)(const float *addend, size_t n, float *sum);

#endif
