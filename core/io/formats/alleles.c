#include "core/io/formats/alleles.h"

#include "core/geno/geno.h"

bool ds_alleles_init(ds_alleles *alleles, size_t n, uint8_t missing, ds_arena *arena)
{
    const size_t room = n + DS_CELL_BLOCK;
    *alleles = (ds_alleles){.n = n, .missing = missing, .pairs = DS_NEW(arena, uint8_t, 2 * room)};
    uint8_t **const arrays[] = {&alleles->first, &alleles->second, &alleles->third,
                                &alleles->a,     &alleles->b,      &alleles->calls};
    for (size_t i = 0; i < DS_COUNT(arrays); i++)
        *arrays[i] = DS_NEW(arena, uint8_t, room);
    return !arena->failed;
}

static inline void split_block(const uint8_t *restrict pairs, uint8_t *restrict a,
                               uint8_t *restrict b)
{
    for (size_t i = 0; i < DS_CELL_BLOCK; i++) {
        a[i] = pairs[2 * i];
        b[i] = pairs[2 * i + 1];
    }
}

void ds_split_pairs(ds_alleles *alleles)
{
    const ds_alleles at = *alleles;
    for (size_t i = 0; i < at.n; i += DS_CELL_BLOCK)
        split_block(at.pairs + 2 * i, at.a + i, at.b + i);
}

static inline uint8_t mask(bool condition)
{
    return (uint8_t)-condition;
}

/* `value`, unless it is `known`. */
static inline uint8_t unless(uint8_t value, uint8_t known)
{
    return value & mask(value != known);
}

static inline uint8_t either(uint8_t preferred, uint8_t fallback)
{
    return preferred | (fallback & mask(preferred == DS_NO_CALL));
}

static inline void call_block(const uint8_t *restrict as, const uint8_t *restrict bs,
                              uint8_t missing, uint8_t *restrict firsts, uint8_t *restrict seconds,
                              uint8_t *restrict thirds, uint8_t *restrict calls)
{
    for (size_t i = 0; i < DS_CELL_BLOCK; i++) {
        const uint8_t a = unless(as[i], missing), b = unless(bs[i], missing);
        const uint8_t first = firsts[i] = either(firsts[i], either(a, b));
        const uint8_t new_a = unless(a, first), new_b = unless(b, first);
        const uint8_t second = seconds[i] = either(seconds[i], either(new_a, new_b));
        thirds[i] |= unless(new_a, second) | unless(new_b, second);
        const uint8_t lost = mask(a == DS_NO_CALL) | mask(b == DS_NO_CALL);
        calls[i] = (uint8_t)((uint8_t)((a == second) + (b == second)) | (lost & DS_MISSING));
    }
}

void ds_call_alleles(ds_alleles *alleles)
{
    const ds_alleles at = *alleles;
    for (size_t i = 0; i < at.n; i += DS_CELL_BLOCK)
        call_block(at.a + i, at.b + i, at.missing, at.first + i, at.second + i, at.third + i,
                   at.calls + i);
}

static inline void count_block(const uint8_t *restrict symbols, uint8_t *restrict calls)
{
    for (size_t i = 0; i < DS_CELL_BLOCK; i++)
        calls[i] = (symbols[i] | mask(symbols[i] == DS_NO_CALL)) & DS_MISSING;
}

void ds_call_counts(ds_alleles *alleles)
{
    const ds_alleles at = *alleles;
    for (size_t i = 0; i < at.n; i += DS_CELL_BLOCK)
        count_block(at.a + i, at.calls + i);
}

ds_allele_names ds_name_alleles(uint8_t counted, uint8_t other, bool more)
{
    if (more || counted == DS_LONG_ALLELE || other == DS_LONG_ALLELE)
        return (ds_allele_names){"..", ".."};
    if (counted >= DS_FIRST_CODE || other >= DS_FIRST_CODE)
        return (ds_allele_names){{counted ? '2' : '0'}, {'1'}};
    /* As an allele's name, '0' would say that it is unknown. */
    other = other == '0' ? 'O' : other;
    return (ds_allele_names){{(char)(counted ? counted : '0')}, {(char)(other ? other : '0')}};
}
