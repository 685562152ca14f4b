#include "core/kernels/kernels.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

extern const ds_kernels ds_table_portable, ds_table_avx2, ds_table_avx512bw, ds_table_avx512;

const ds_kernels *ds_kernels_at(size_t index)
{
    const ds_kernels *usable[4];
    size_t n = 0;
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    if (avx512 && __builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vnni"))
        usable[n++] = &ds_table_avx512;
    if (avx512)
        usable[n++] = &ds_table_avx512bw;
    if (avx2)
        usable[n++] = &ds_table_avx2;
#endif
    usable[n++] = &ds_table_portable;
    return index < n ? usable[index] : NULL;
}

const ds_kernels *ds_kernels_best(void)
{
    /* A memo of a fact about the process: every thread computes the same value. */
    static _Atomic(const ds_kernels *) memo;
    const ds_kernels *best = atomic_load_explicit(&memo, memory_order_relaxed);
    if (best)
        return best;
    const char *wanted = getenv("DEMESCOPE_KERNELS");
    best = ds_kernels_at(0);
    for (size_t i = 1; wanted && ds_kernels_at(i); i++)
        if (strcmp(ds_kernels_at(i)->name, wanted) == 0)
            best = ds_kernels_at(i);
    atomic_store_explicit(&memo, best, memory_order_relaxed);
    return best;
}
