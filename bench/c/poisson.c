/* poisson [edge] [seconds]: the twin of examples/Poisson.java. */
#include <stdio.h>
#include <string.h>

#include "median.h"

static int rank, ranks, edge, width, end, iterations;
static double *inside, *x, *r, *p, *q;

static void shift(int sent, int to, int received, int from)
{
    MPI_Sendrecv(p + sent, edge, MPI_DOUBLE, to, 0, p + received, edge, MPI_DOUBLE, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void apply_laplacian(double *restrict out, const double *restrict in)
{
    for (int i = width; i < end; i++)
        out[i] = (4 * in[i] - (in[i - 1] + in[i + 1] + in[i - width] + in[i + width])) * inside[i];
}

static void combine(double *restrict u, double a, double b, const double *restrict v)
{
    for (int i = width; i < end; i++) u[i] = a * u[i] + b * v[i];
}

static double dot(const double *u, const double *v)
{
    double sum = 0;
    for (int i = width; i < end; i++) sum += u[i] * v[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static void solve(void)
{
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    size_t bytes = (end + width) * sizeof(double);
    memset(x, 0, bytes);
    memcpy(r, inside, bytes);
    memcpy(p, inside, bytes);
    double residual = dot(r, r), goal = 1e-16 * residual;
    for (iterations = 0; residual > goal; iterations++) {
        shift(width, above, end, below);
        shift(end - width, below, 0, above);
        apply_laplacian(q, p);
        double step = residual / dot(p, q), before = residual;
        combine(x, 1, step, p);
        combine(r, 1, -step, q);
        residual = dot(r, r);
        combine(p, residual / before, 1, r);
    }
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    edge = argc > 1 ? atoi(argv[1]) : 64;
    if (edge < ranks) MPI_Abort(MPI_COMM_WORLD, 2);
    width = edge + 1;
    end = (edge * (rank + 1) / ranks - edge * rank / ranks + 1) * width;
    double **fields[] = {&inside, &x, &r, &p, &q};
    for (int f = 0; f < 5; f++) *fields[f] = calloc(end + width, sizeof(double));
    for (int i = width; i < end; i++) inside[i] = i % width < edge;
    double seconds = median_seconds(solve, argc > 2 ? atof(argv[2]) : 2);
    if (rank == 0) printf("iterations %d\npoisson_%d,0,%d,%.6g,us\n", iterations, edge, ranks, seconds * 1e6);
    MPI_Finalize();
    return 0;
}
