/* samplesort [keys] [seconds]: the twin of examples/SampleSort.java. */
#include <stdint.h>
#include <stdio.h>

#include "median.h"

enum { SAMPLES = 256, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, MOST_RANKS = 256 };

static int rank, ranks, count, held;
static int *keys, *outgoing, *sorted, *spare;

static int select_keys(const int *restrict from, int *restrict to, int n, int above, int up_to)
{
    int found = 0;
    for (int i = 0; i < n; i++) {
        to[found] = from[i];
        found += (from[i] > above) & (from[i] <= up_to);
    }
    return found;
}

static void radix_pass(const int *restrict from, int *restrict to, int n, int shift)
{
    int next[DIGITS + 1] = {0};
    for (int i = 0; i < n; i++) next[1 + (from[i] >> shift & (DIGITS - 1))]++;
    for (int d = 0; d < DIGITS; d++) next[d + 1] += next[d];
    for (int i = 0; i < n; i++) to[next[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

static void radix_sort(int *values, int n)
{
    for (int shift = 0; shift < 32; shift += 2 * DIGIT_BITS) {
        radix_pass(values, spare, n, shift);
        radix_pass(spare, values, n, shift + DIGIT_BITS);
    }
}

static void sort(void)
{
    static int samples[SAMPLES * MOST_RANKS];
    int sent[MOST_RANKS], received[MOST_RANKS];
    int sent_at[MOST_RANKS], received_at[MOST_RANKS] = {0};
    MPI_Allgather(keys, SAMPLES, MPI_INT, samples, SAMPLES, MPI_INT, MPI_COMM_WORLD);
    radix_sort(samples, SAMPLES * ranks);

    for (int i = 0, at = 0; i < ranks; at += sent[i++]) {
        int above = i ? samples[i * SAMPLES] : -1, up_to = i < ranks - 1 ? samples[(i + 1) * SAMPLES] : INT32_MAX;
        sent_at[i] = at;
        sent[i] = select_keys(keys, outgoing + at, count, above, up_to);
    }
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 1; i < ranks; i++) received_at[i] = received_at[i - 1] + received[i - 1];
    MPI_Alltoallv(outgoing, sent, sent_at, MPI_INT, sorted, received, received_at, MPI_INT, MPI_COMM_WORLD);
    held = received_at[ranks - 1] + received[ranks - 1];
    radix_sort(sorted, held);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    long total = argc > 1 ? atoi(argv[1]) : 1 << 18, first = total * rank / ranks;
    if (ranks > MOST_RANKS || total < SAMPLES * ranks) MPI_Abort(MPI_COMM_WORLD, 2);
    count = total * (rank + 1) / ranks - first;
    int **arrays[] = {&keys, &outgoing, &sorted, &spare};
    for (int i = 0; i < 4; i++) *arrays[i] = malloc((total + 1) * sizeof(int));
    for (int i = 0; i < count; i++) {
        uint64_t mixed = (first + i + 1) * 0x9E3779B97F4A7C15u;
        keys[i] = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15u >> 33;
    }
    double seconds = median_seconds(sort, argc > 2 ? atof(argv[2]) : 2);
    int before = 0;
    int64_t sum = 0;
    MPI_Scan(&held, &before, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (int i = 0; i < held; i++) sum += (int64_t)(before - held + i) % 1000 * sorted[i];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) printf("checksum %ld\nsamplesort_%ld,0,%d,%.6g,us\n", sum, total, ranks, seconds * 1e6);
    MPI_Finalize();
    return 0;
}
