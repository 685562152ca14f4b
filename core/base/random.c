#include "core/base/random.h"

#include <math.h>

ds_random ds_random_new(uint64_t seed, uint64_t stream)
{
    ds_random random = {seed};
    random.state = ds_random_bits(&random) ^ stream;
    random.state = ds_random_bits(&random);
    return random;
}

size_t ds_random_below(ds_random *random, size_t bound)
{
    return (size_t)(ds_random_bits(random) % bound);
}

double ds_random_normal(ds_random *random)
{
    const double radius = sqrt(-2 * log(ds_random_uniform(random)));
    return radius * cos(2 * M_PI * ds_random_uniform(random));
}

/* Marsaglia and Tsang (2000), in logarithms because small shapes underflow. */
static double log_gamma_variate(ds_random *random, double shape)
{
    const double boost = shape < 1 ? log(ds_random_uniform(random)) / shape : 0;
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    for (;;) {
        const double x = ds_random_normal(random), root = 1 + x / sqrt(9 * d);
        const double v = root * root * root;
        if (v > 0 && log(ds_random_uniform(random)) < x * x / 2 + d * (1 - v + log(v)))
            return log(d * v) + boost;
    }
}

double ds_random_gamma(ds_random *random, double shape)
{
    return exp(log_gamma_variate(random, shape));
}

double ds_random_beta(ds_random *random, double a, double b)
{
    const double x = log_gamma_variate(random, a);
    return 1 / (1 + exp(log_gamma_variate(random, b) - x));
}
