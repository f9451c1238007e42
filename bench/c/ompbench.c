/*
 * ompbench: overhead of OpenMP constructs.
 *
 * Build:  gcc -O2 -fopenmp ompbench.c -o ompbench
 * Use:    OMP_NUM_THREADS=2 ./ompbench, or through bench/openmp
 *
 * For each case that it reads on a line, it prints one sample in nanoseconds.
 *
 * Method (the one EPCC syncbench uses): time a loop that wraps a short delay
 * in the construct, time the same delay without it, and divide the difference
 * by the number of repetitions.
 *
 * "critical" and "atomic" are contended: the repetitions are split among the
 * threads, so the value is per entry or per update, whichever thread made it.
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DELAY_STEPS = 100 }; /* dependent additions in one delay */

static const double SAMPLE_SECONDS = 0.01;

typedef void (*kernel)(long reps);

static int threads;
static volatile double sink;

/* A fixed amount of work that touches no shared memory. */
__attribute__((noinline)) static void delay(void)
{
    double x = 0.0;
    for (int i = 0; i < DELAY_STEPS; i++)
        x += i;
    if (x < 0.0)
        sink = x;
}

static void check(const char *name, double got, double expected)
{
    if (got != expected) {
        fprintf(stderr, "%s: got %.17g, expected %.17g\n", name, got, expected);
        exit(EXIT_FAILURE);
    }
}

static void ref_delay(long reps)
{
    for (long r = 0; r < reps; r++)
        delay();
}

static void ref_add(long reps)
{
    double total = 0.0;
    for (long r = 0; r < reps; r++)
        total += 1.0;
    check("add", total, (double)reps);
}

static void run_parallel(long reps)
{
    for (long r = 0; r < reps; r++) {
#pragma omp parallel
        delay();
    }
}

static void run_for(long reps)
{
#pragma omp parallel
    for (long r = 0; r < reps; r++) {
#pragma omp for schedule(static)
        for (int i = 0; i < threads; i++)
            delay();
    }
}

static void run_parallel_for(long reps)
{
    for (long r = 0; r < reps; r++) {
#pragma omp parallel for schedule(static)
        for (int i = 0; i < threads; i++)
            delay();
    }
}

static void run_barrier(long reps)
{
#pragma omp parallel
    for (long r = 0; r < reps; r++) {
        delay();
#pragma omp barrier
    }
}

static void run_single(long reps)
{
#pragma omp parallel
    for (long r = 0; r < reps; r++) {
#pragma omp single
        delay();
    }
}

static void run_critical(long reps)
{
#pragma omp parallel
    for (long r = 0; r < reps / threads; r++) {
#pragma omp critical
        delay();
    }
}

static void run_atomic(long reps)
{
    double total = 0.0;
#pragma omp parallel
    for (long r = 0; r < reps / threads; r++) {
#pragma omp atomic
        total += 1.0;
    }
    check("atomic", total, (double)reps);
}

static void run_reduction(long reps)
{
    double total = 0.0;
    for (long r = 0; r < reps; r++) {
#pragma omp parallel reduction(+ : total)
        {
            delay();
            total += 1.0;
        }
    }
    check("reduction", total, (double)reps * threads);
}

static double seconds(kernel run, long reps)
{
    double start = omp_get_wtime();
    run(reps);
    return omp_get_wtime() - start;
}

/* Returns the time of one repetition of run, less that of ref. */
static double sample(kernel run, kernel ref)
{
    /* A multiple of the team size, so that it splits evenly. */
    long reps = 64L * threads;
    while (seconds(run, reps) < SAMPLE_SECONDS)
        reps *= 2;
    double with = seconds(run, reps);
    return (with - seconds(ref, reps)) / reps * 1e9;
}

int main(void)
{
    static const struct {
        const char *name;
        kernel run, ref;
    } cases[] = {
        {"parallel", run_parallel, ref_delay},
        {"for", run_for, ref_delay},
        {"parallel_for", run_parallel_for, ref_delay},
        {"barrier", run_barrier, ref_delay},
        {"single", run_single, ref_delay},
        {"reduction", run_reduction, ref_delay},
        {"critical", run_critical, ref_delay},
        {"atomic", run_atomic, ref_add},
    };
    const size_t count = sizeof cases / sizeof cases[0];

    omp_set_dynamic(0);
    threads = omp_get_max_threads();
    for (char name[32]; scanf("%31s", name) == 1;) {
        size_t i = 0;
        while (i < count && strcmp(name, cases[i].name) != 0)
            i++;
        if (i == count) {
            fprintf(stderr, "there is no case %s\n", name);
            return EXIT_FAILURE;
        }
        printf("%.1f\n", sample(cases[i].run, cases[i].ref));
        fflush(stdout);
    }
    return EXIT_SUCCESS;
}
