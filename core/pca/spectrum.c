#include "core/pca/spectrum.h"

#include <lapacke.h>
#include <math.h>

/* The eigenvalues from one on, seen as those of pure noise. */
typedef struct {
    double count, mean, effective_markers;
} noise;

static noise noise_from(const ds_spectrum *spectrum, size_t k)
{
    double sum = spectrum->sum, squares = spectrum->sum_of_squares;
    for (size_t i = 0; i < k; i++) {
        sum -= spectrum->values[i];
        squares -= spectrum->values[i] * spectrum->values[i];
    }
    const double m = (double)spectrum->rank - (double)k, mean = sum / m;
    const double excess = squares / (mean * mean) - m;
    return (noise){m, mean, m >= 10 && excess > 0 ? m * (m + 2) / excess : NAN};
}

double ds_tracy_widom(const ds_spectrum *spectrum, size_t k)
{
    const noise rest = noise_from(spectrum, k);
    const double n = rest.effective_markers, m = rest.count;
    const double long_side = sqrt(fmax(n, m) - 1), short_side = sqrt(fmin(n, m));
    const double s = long_side + short_side, sigma = s * cbrt(1 / long_side + 1 / short_side);
    return (n * spectrum->values[k] / rest.mean - s * s) / sigma;
}

/* Airy's function: its power series near 0 and its asymptotic series beyond. */
static double airy(double x)
{
    if (x > 6) {
        const double zeta = 2 * x * sqrt(x) / 3;
        double term = 1, sum = 1;
        for (int i = 1; i < 12; i++) {
            term *= -(6.0 * i - 5) * (6.0 * i - 1) / (72 * i * zeta);
            sum += term;
        }
        return exp(-zeta) * sum / (2 * sqrt(M_PI * sqrt(x)));
    }
    double even = 1 / (cbrt(9) * tgamma(2.0 / 3)), odd = -x / (cbrt(3) * tgamma(1.0 / 3));
    double sum = even + odd;
    for (int i = 3; i < 150; i += 3) {
        even *= x * x * x / (i * (i - 1));
        odd *= x * x * x / (i * (i + 1));
        sum += even + odd;
    }
    return sum;
}

enum { NODES = 40 };

/* Gauss-Legendre quadrature on [0, length], by Newton's method on the polynomial's roots. */
static void quadrature(double length, double *nodes, double *weights)
{
    for (int i = 0; i < NODES; i++) {
        double x = cos(M_PI * (i + 0.75) / (NODES + 0.5)), slope = 1;
        for (int step = 0; step < 5; step++) {
            double value = 1, before = 0;
            for (int j = 1; j <= NODES; j++) {
                const double next = ((2 * j - 1) * x * value - (j - 1) * before) / j;
                before = value;
                value = next;
            }
            slope = NODES * (x * value - before) / (x * x - 1);
            x -= value / slope;
        }
        nodes[i] = length * (1 - x) / 2;
        weights[i] = length / ((1 - x * x) * slope * slope);
    }
}

/* A Fredholm determinant by quadrature (Bornemann 2010), from eigenvalues to keep small tails. */
double ds_tracy_widom_tail(double x)
{
    if (isnan(x) || x < -7)
        return isnan(x) ? NAN : 1;
    double nodes[NODES], weights[NODES], kernel[NODES * NODES], values[NODES], work[3 * NODES];
    quadrature(x > 8 ? 24 / sqrt(x) : 16, nodes, weights);
    for (int i = 0; i < NODES; i++)
        for (int j = 0; j <= i; j++)
            kernel[i * NODES + j] = sqrt(weights[i] * weights[j]) * airy(nodes[i] + nodes[j] + x);
    if (LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'N', 'U', NODES, kernel, NODES, values, work,
                           3 * NODES) != 0)
        return NAN;
    double log_determinant = 0;
    for (int i = 0; i < NODES; i++)
        log_determinant += log1p(-fmin(values[i], 1));
    return fabs(expm1(log_determinant));
}

void ds_shrinkage(const ds_spectrum *spectrum, double *shares)
{
    static const double FIVE_PER_CENT = 0.9793;
    size_t n_significant = 0;
    while (n_significant < spectrum->n_known &&
           ds_tracy_widom(spectrum, n_significant) > FIVE_PER_CENT)
        n_significant++;
    const noise rest = noise_from(spectrum, n_significant);
    const double gamma = rest.effective_markers / (double)(spectrum->rank + 1);
    for (size_t k = 0; k < spectrum->n_known; k++) {
        const double d = gamma * spectrum->values[k] / rest.mean, b = d + 1 - gamma;
        const bool stands_out = k < n_significant && d > (1 + sqrt(gamma)) * (1 + sqrt(gamma));
        const double spike = stands_out ? (b + sqrt(b * b - 4 * d)) / 2 : 0;
        shares[k] = stands_out ? (spike - 1) / (spike + gamma - 1) : 1;
    }
}
