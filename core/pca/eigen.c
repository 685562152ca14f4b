#include "core/pca/eigen.h"

#include "core/base/alloc.h"
#include "core/base/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { B = DS_EIGEN_BLOCK };

typedef struct {
    const ds_eigen_problem *problem;
    int n, room, size; /* the basis has `size` vectors, of at most `room` */
    ds_random random;
    double *basis;         /* a row a vector */
    double *projected;     /* the operator in that basis: room x room, lower triangle */
    double *block, *spare; /* B rows of n; n rows of B, twice */
    double *overlap, *copy;
    double *ritz_values, *ritz_vectors; /* ascending; a row a vector, `size` long */
    lapack_int *support;
} lanczos;

/* Takes from `count` rows their part along basis vectors `first` onwards. */
static void project_out(const lanczos *l, int first, double *rows, int count)
{
    const int depth = l->size - first;
    const double *basis = l->basis + (size_t)first * (size_t)l->n;
    if (depth == 0)
        return;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, depth, l->n, 1, rows, l->n, basis,
                l->n, 0, l->overlap, depth);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, l->n, depth, -1, l->overlap,
                depth, basis, l->n, 1, rows, l->n);
}

static void randomise(lanczos *l, double *row)
{
    for (int i = 0; i < l->n; i++)
        row[i] = ds_random_uniform(&l->random) - 0.5;
}

/* Appends the block, which is nearly orthogonal to the basis. Where the operator has no more to
 * give in some direction, a random one takes its place. */
static void extend_basis(lanczos *l)
{
    const int first = l->size;
    project_out(l, 0, l->block, B);
    for (int b = 0; b < B && l->size < l->room; b++) {
        double *row = l->basis + (size_t)l->size * (size_t)l->n;
        cblas_dcopy(l->n, l->block + (size_t)b * (size_t)l->n, 1, row, 1);
        double before = cblas_dnrm2(l->n, row, 1);
        project_out(l, first, row, 1);
        double norm = cblas_dnrm2(l->n, row, 1);
        if (norm <= 1e-4 * before || before < 1e-9 * fabs(l->projected[0])) {
            if (norm <= 1e-9 * before || before < 1e-9 * fabs(l->projected[0]))
                randomise(l, row);
            project_out(l, 0, row, 1);
            project_out(l, 0, row, 1);
            norm = cblas_dnrm2(l->n, row, 1);
        }
        cblas_dscal(l->n, 1 / norm, row, 1);
        l->size++;
    }
}

/* Applies the operator to the vectors from `first`, and leaves what is new in the block. */
static ds_status apply(const lanczos *l, int first, ds_task *task)
{
    const size_t n = (size_t)l->n;
    const int count = l->size - first;
    double *in = l->spare, *out = l->spare + n * B;
    memset(in, 0, n * B * sizeof *in);
    cblas_domatcopy(CblasRowMajor, CblasTrans, count, l->n, 1, l->basis + (size_t)first * n, l->n,
                    in, B);
    DS_TRY(l->problem->apply(l->problem->context, in, task, out));
    cblas_domatcopy(CblasRowMajor, CblasTrans, l->n, B, 1, out, B, l->block, l->n);
    project_out(l, 0, l->block, count);
    cblas_domatcopy(CblasRowMajor, CblasNoTrans, count, l->size, 1, l->overlap, l->size,
                    l->projected + (size_t)first * (size_t)l->room, l->room);
    return DS_OK;
}

static bool find_ritz_pairs(const lanczos *l)
{
    const int wanted = (int)l->problem->n_vectors;
    lapack_int found;
    cblas_domatcopy(CblasRowMajor, CblasNoTrans, l->size, l->size, 1, l->projected, l->room,
                    l->copy, l->size);
    return LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', l->size, l->copy, l->size, 0, 0,
                          l->size - wanted + 1, l->size, 0, &found, l->ritz_values, l->ritz_vectors,
                          l->size, l->support) == 0;
}

/* The largest ratio of a residual to what is allowed. */
static double shortfall(const lanczos *l, int first)
{
    const ds_eigen_problem *p = l->problem;
    const double *values = l->ritz_values;
    double worst = 0;
    for (size_t v = 0; v < p->n_vectors; v++) {
        cblas_dgemv(CblasRowMajor, CblasTrans, l->size - first, l->n, 1, l->block, l->n,
                    l->ritz_vectors + v * (size_t)l->size + first, 1, 0, l->spare, 1);
        const bool crowded = values[v] < 1.03 * values[0] &&
                             values[ds_min(2, p->n_vectors - 1)] < 1.03 * values[0] &&
                             p->n_vectors > 2;
        const double allowed = (crowded ? p->crowded_tolerance : p->tolerance) * fabs(values[v]) +
                               1e-7 * values[p->n_vectors - 1];
        worst = fmax(worst, cblas_dnrm2(l->n, l->spare, 1) / allowed);
    }
    return worst;
}

static ds_status iterate(lanczos *l, ds_task *task)
{
    const ds_eigen_problem *p = l->problem;
    const double from = task->span_from, span = task->span_to - from;
    for (int b = 0; b < B; b++)
        randomise(l, l->block + (size_t)b * (size_t)l->n);
    for (size_t step = 0, next_check = 3;; step++) {
        const int first = l->size;
        extend_basis(l);
        ds_task_span(task, from + span * (1 - pow(0.88, (double)step)),
                     from + span * (1 - pow(0.88, (double)step + 1)));
        DS_TRY(apply(l, first, task));
        if (l->size < l->room && (step < next_check || (size_t)l->size < p->n_vectors))
            continue;
        if (!find_ritz_pairs(l))
            return ds_no_memory(task, "eigenvectors");
        const double left = shortfall(l, first);
        if (l->size == l->room || left <= 1)
            return DS_OK;
        /* A check costs about as much as a step on small data, and residuals fall at a steady rate.
         */
        next_check = step + 1 + (size_t)fmin(4, log10(left));
    }
}

static void extract(const lanczos *l, double *values, double *vectors)
{
    const size_t k = l->problem->n_vectors;
    for (size_t v = 0; v < k; v++) {
        values[v] = l->ritz_values[k - 1 - v];
        cblas_dgemv(CblasRowMajor, CblasTrans, l->size, l->n, 1, l->basis, l->n,
                    l->ritz_vectors + (k - 1 - v) * (size_t)l->size, 1, 0, vectors + v, (int)k);
        if (vectors[cblas_idamax(l->n, vectors + v, (int)k) * k + v] < 0)
            cblas_dscal(l->n, -1, vectors + v, (int)k);
    }
}

ds_status ds_eigen_solve(const ds_eigen_problem *problem, ds_task *task, double *values,
                         double *vectors)
{
    const size_t n = problem->n, k = problem->n_vectors;
    const size_t room = ds_min(n, ds_round_up(k, B) + (problem->max_steps - 1) * B);
    ds_arena arena = {0};
    lanczos l = {problem,
                 (int)n,
                 (int)room,
                 0,
                 ds_random_new(problem->seed, 0),
                 .basis = DS_NEW(&arena, double, room *n),
                 .projected = DS_NEW(&arena, double, room *room),
                 .block = DS_NEW(&arena, double, B *n),
                 .spare = DS_NEW(&arena, double, 2 * B * n),
                 .overlap = DS_NEW(&arena, double, B *room),
                 .copy = DS_NEW(&arena, double, room *room),
                 .ritz_values = DS_NEW(&arena, double, room),
                 .ritz_vectors = DS_NEW(&arena, double, k *room),
                 .support = DS_NEW(&arena, lapack_int, 2 * room)};
    const ds_status status = arena.failed ? ds_no_memory(task, "eigenvectors") : iterate(&l, task);
    if (status == DS_OK)
        extract(&l, values, vectors);
    ds_arena_free(&arena);
    return status;
}
