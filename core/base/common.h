/* Status codes and small helpers that every layer uses. */
#ifndef DS_BASE_COMMON_H
#define DS_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DS_VERSION "0.1.0"

typedef enum {
    DS_OK,
    DS_EINPUT,       /* a file is damaged, ambiguous or past a limit */
    DS_EUSAGE,       /* an option or command is wrong */
    DS_EUNSUPPORTED, /* the data are sound but cannot support this analysis */
    DS_EIO,
    DS_ENOMEM,
    DS_ECANCELLED,
} ds_status;

#define DS_MUST_CHECK __attribute__((warn_unused_result))
#define DS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define DS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller on failure. For functions that own nothing. */
#define DS_TRY(call)                                                                               \
    do {                                                                                           \
        const ds_status ds_tried = (call);                                                         \
        if (ds_tried != DS_OK)                                                                     \
            return ds_tried;                                                                       \
    } while (0)

static inline size_t ds_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t ds_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t ds_ceil_div(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

static inline size_t ds_round_up(size_t a, size_t multiple)
{
    return ds_ceil_div(a, multiple) * multiple;
}

static inline double ds_clamp(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

#endif
