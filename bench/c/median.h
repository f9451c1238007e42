#pragma once
#include <mpi.h>
#include <stdlib.h>

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Repeats some work for so many seconds, and returns the median of the slowest rank's times. */
static double median_seconds(void (*work)(void), double seconds)
{
    static double times[1 << 16];
    int count = 0;
    for (double spent = 0; spent <= seconds && count < 1 << 16; spent += times[count++]) {
        double start = MPI_Wtime();
        work();
        double mine = MPI_Wtime() - start;
        MPI_Allreduce(&mine, &times[count], 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    qsort(times, count, sizeof *times, by_value);
    return times[count / 2];
}
