/*
 * floor: mpibench's scoreboard on bare loops, for two ranks on one host. More ranks, which must
 * take turns on the cores, have only barrier, allreduce and alltoall.
 *
 * It replaces the calls that those rows make by the fastest code that we know for each. There is no
 * matching, checking, locking or sleeping, and each call trusts the peer to make its twin next.
 * Buffers are private, as arrays are. The MPI library only starts the ranks.
 */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "element.h"

#ifdef __SSE4A__ /* Only AMD's processors have it. */
enum { AMD = 1 };
#else
enum { AMD = 0 };
#endif

enum { LINE = 64, CHUNK = 32 << 10 };

/* Slots of one size, each of which starts with the number of its last use. */
struct ring {
    long room, header, slots, sent, received, known_free;
    char *out, *in;
    _Atomic long *freed_by_peer, *freed_here;
};

static struct ring rings[] = {{24, 8, 512},   {120, 8, 512}, {504, 8, 512},       {1144, 8, 256},
                              {2104, 8, 128}, {4152, 8, 64}, {8 << 10, LINE, 32}, {CHUNK, LINE, 32}};

/* What was sent last, and how much of the room for the like this core has taken while it waited. */
static struct { struct ring *ring; long bytes, taken; } last;

/* Words travel in one cache line that both ranks write, which halves its crossings. */
static struct { _Atomic long number; long word; } (*hot)[2];
static long words_sent, words_received;
static int self, crowd;

static void await(_Atomic long *word, long least)
{
    while (atomic_load_explicit(word, memory_order_acquire) < least) continue;
}

static inline void send_word(const void *from, long bytes)
{
    long n = ++words_sent;
    if (bytes) memcpy(&hot[self][n & 1].word, from, 8);
    atomic_store_explicit(&hot[self][n & 1].number, n, memory_order_release);
}

static inline const void *receive_word(void)
{
    long n = ++words_received;
    await(&hot[!self][n & 1].number, n);
    return &hot[!self][n & 1].word;
}

/* A stream's slots lie close, so that the reader fetches ahead. Others would lose their lines by that. */
static inline struct ring *ring_for(long bytes, int streaming)
{
    struct ring *r = rings;
    if (!streaming && bytes > rings[1].room && bytes < 8 << 10) bytes = 8 << 10;
    while (r->room < bytes && r->room < CHUNK) r++;
    return r;
}

static inline char *slot(struct ring *r, char *base, long n) { return base + (n & (r->slots - 1)) * (r->header + r->room); }

static inline void *claim(struct ring *r)
{
    while (r->sent - r->slots >= r->known_free) r->known_free = atomic_load_explicit(r->freed_by_peer, memory_order_acquire);
    return slot(r, r->out, r->sent) + r->header;
}

static inline void publish(struct ring *r)
{
    char *at = slot(r, r->out, r->sent);
    atomic_store_explicit((_Atomic long *)at, ++r->sent, memory_order_release);
}

static inline void prepare(void)
{
    struct ring *r = last.ring;
    for (int lines = 0; lines < 8 && last.taken < last.bytes; lines++, last.taken += LINE)
        __builtin_prefetch(slot(r, r->out, r->sent + last.taken / CHUNK) + LINE + last.taken % CHUNK, 1);
}

static inline const void *next(struct ring *r)
{
    char *at = slot(r, r->in, r->received);
    while (atomic_load_explicit((_Atomic long *)at, memory_order_acquire) <= r->received) prepare();
    return at + r->header;
}

static inline void release(struct ring *r)
{
    if (++r->received % (r->slots / 4) == 0) atomic_store_explicit(r->freed_here, r->received, memory_order_release);
}

static inline long least(long a, long b) { return a < b ? a : b; }

static inline void combine(element *into, const element *mine, const element *restrict theirs, long bytes)
{
    for (long i = 0; i < bytes / (long)sizeof(element); i++) into[i] = mine[i] + theirs[i];
}

static inline void put_piece(struct ring *r, const char *from, long bytes)
{
    if (bytes == 8) memcpy(claim(r), from, 8);
    else memcpy(claim(r), from, bytes);
    publish(r);
}

/* Stores a piece, or its sum with `mine` if there is that. */
static inline void take_piece(struct ring *r, char *into, const char *mine, long bytes)
{
    if (mine) combine((element *)into, (const element *)mine, next(r), bytes);
    else if (bytes == 8) memcpy(into, next(r), 8);
    else memcpy(into, next(r), bytes);
    release(r);
}

/* Sends and receives in pieces, the last first: an application wrote it last and reads it last. */
static inline void move_pieces(const char *from, char *into, const char *mine, long bytes, int streaming)
{
    struct ring *r = ring_for(bytes, streaming);
    for (long at = (bytes - 1) & -CHUNK; at >= 0; at -= CHUNK) {
        long piece = least(CHUNK, bytes - at);
        if (from) put_piece(r, from + at, piece);
        if (from && !streaming && bytes > LINE - r->header) last.ring = r, last.bytes = AMD && bytes > 3 << 10 ? 0 : least(bytes, 4 * CHUNK), last.taken = 0;
        if (into) take_piece(r, into + at, mine ? mine + at : NULL, piece);
    }
}

static inline void move(const void *from, void *into, const void *mine, long bytes)
{
    if (bytes > 8) {
        move_pieces(from, into, mine, bytes, 0);
        return;
    }
    if (from) send_word(from, bytes);
    if (!into) return;
    const void *theirs = receive_word();
    if (mine) combine(into, mine, theirs, 8);
    else if (bytes) memcpy(into, theirs, 8);
}

/* Elements that are pages apart evict each other: AMD's from the fetches of pending stores, which a fence limits. */
static inline void scatter(element *at, element value, long stride, long i)
{
    if (!AMD) __builtin_prefetch(at + 8 * stride, 1);
    *at = value;
    if (AMD && i % 16 == 15) atomic_thread_fence(memory_order_seq_cst);
}

/* The one derived type is the vector row's column. Its pieces are short, so that both ranks work. */
static inline void move_column(const element *from, element *into)
{
    enum { ROWS = 1024, PIECE = 128 };
    struct ring *r = ring_for(PIECE * sizeof(element), 1);
    for (long first = 0; first < ROWS; first += PIECE) {
        element *packed = from ? claim(r) : (element *)next(r);
        for (long i = 0; i < PIECE; i++)
            if (from) packed[i] = from[(first + i) * ROWS];
            else scatter(into + (first + i) * ROWS, packed[i], ROWS, i);
        if (from) publish(r);
        else release(r);
    }
}

static long nothing;

static inline long size(int n) { return (long)n * sizeof(element); }

static inline void bare_send(const void *from, int n, MPI_Datatype type)
{
    n && type != ELEMENT ? move_column(from, NULL) : move(n ? from : &nothing, NULL, NULL, size(n));
}

static inline void bare_receive(void *into, int n, MPI_Datatype type)
{
    n && type != ELEMENT ? move_column(NULL, into) : move(NULL, n ? into : &nothing, NULL, size(n));
}

/* A posted receive is only remembered. Waits come in the order of the posts. */
static struct { void *into; long bytes; } posted[64];
static long posts, waits;

static inline void bare_post(void *into, int n)
{
    posted[posts % 64].into = into;
    posted[posts++ % 64].bytes = size(n);
}

static inline void bare_wait(void)
{
    if (waits < posts) move_pieces(NULL, posted[waits % 64].into, NULL, posted[waits % 64].bytes, 1), waits++;
}

/* Keeps one block, and swaps another. */
static inline void bare_swap(const char *kept, const char *sent, char *into, long bytes)
{
    move(sent, into + !self * bytes, NULL, bytes);
    if (bytes == 8) memcpy(into + self * bytes, kept, 8);
    else memcpy(into + self * bytes, kept, bytes);
}

/* In a crowd all calls meet at one counter, and use one of two shared areas in turn. */
enum { AREA_BYTES = 32 << 20, PARTS = 16 };
static struct hall {
    _Atomic long arrivals;
    struct { _Alignas(LINE) _Atomic int busy; long last_call; } parts[PARTS];
    _Alignas(4096) char areas[2][AREA_BYTES];
} *hall;
static long meetings;

static inline char *area(void) { return hall->areas[meetings & 1]; }

static inline void meet(void)
{
    long all = ++meetings * crowd;
    for (long come = ++hall->arrivals; come < all; come = hall->arrivals) sched_yield();
}

/* Each rank adds its data to the one sum, in whatever order the ranks come. */
static inline void crowd_allreduce(const char *from, char *into, long bytes)
{
    char *sum = area();
    for (long at = 0, i = 0, part = (bytes / PARTS + CHUNK) & -CHUNK; at < bytes; at += part, i++) {
        while (atomic_exchange(&hall->parts[i].busy, 1)) continue;
        if (hall->parts[i].last_call <= meetings) memcpy(sum + at, from + at, least(part, bytes - at));
        else combine((element *)(sum + at), (element *)(sum + at), (element *)(from + at), least(part, bytes - at));
        hall->parts[i].last_call = meetings + 1;
        atomic_store_explicit(&hall->parts[i].busy, 0, memory_order_release);
    }
    meet();
    memcpy(into, sum, bytes);
}

static inline void crowd_alltoall(const char *from, char *into, long bytes)
{
    char *blocks = area();
    for (int to = 0; to < crowd; to++)
        memcpy(to == self ? into + to * bytes : blocks + (to * crowd + self) * bytes, from + to * bytes, bytes);
    meet();
    for (int sender = 0; sender < crowd; sender++)
        if (sender != self) memcpy(into + sender * bytes, blocks + (self * crowd + sender) * bytes, bytes);
}

static int bare_init(int *argc, char ***argv, int level, int *provided)
{
    MPI_Win window;
    MPI_Aint bytes;
    char *shared;
    int unit, ranks;
    MPI_Init_thread(argc, argv, level, provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Win_allocate_shared(self ? 0 : sizeof *hall + 4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &shared, &window);
    MPI_Win_shared_query(window, 0, &bytes, &unit, &shared);
    if (self == 0) memset(shared, 0, bytes);
    hall = (struct hall *)(shared + (-(long)shared & 4095));
    crowd = ranks > 2 ? ranks : 0;
    char **halves = (char *[]){hall->areas[0], hall->areas[1]};
    hot = (void *)halves[0];
    long at = 2 * LINE;
    for (struct ring *r = rings; !crowd && r < rings + sizeof rings / sizeof *rings; r++) {
        r->freed_here = (_Atomic long *)(halves[self] + at);
        r->freed_by_peer = (_Atomic long *)(halves[!self] + at);
        r->out = halves[self] + at + 2 * LINE;
        r->in = halves[!self] + at + 2 * LINE;
        at += 4 * LINE + r->slots * (r->header + r->room);
    }
    return MPI_Barrier(MPI_COMM_WORLD);
}

#define MPI_Init_thread bare_init
#define MPI_Send(from, n, type, ...) bare_send(from, n, type)
#define MPI_Recv(into, n, type, ...) bare_receive(into, n, type)
#define MPI_Isend(from, n, ...) move_pieces((const char *)(from), NULL, NULL, size(n), 1)
#define MPI_Irecv(into, n, ...) bare_post(into, n)
#define MPI_Wait(...) bare_wait()
#define MPI_Barrier(comm) (crowd ? meet() : move(&nothing, &nothing, NULL, 0))
#define MPI_Bcast(data, n, type, root, comm) \
    (sizeof *(data) != sizeof(element) || size(n) < 8 ? (void)PMPI_Bcast(data, n, type, root, comm) \
     : self == root ? move(data, NULL, NULL, size(n)) : move(NULL, data, NULL, size(n)))
#define MPI_Reduce(from, into, n, type, op, root, comm) \
    (self == root ? move(NULL, into, from, size(n)) : move(from, NULL, NULL, size(n)))
#define MPI_Allreduce(from, into, n, type, op, comm) \
    (op != MPI_SUM ? (void)PMPI_Allreduce(from, into, n, type, op, comm) \
     : crowd ? crowd_allreduce((char *)(from), (char *)(into), size(n)) : move(from, into, from, size(n)))
#define MPI_Allgather(from, n, type, into, ...) bare_swap((char *)(from), (char *)(from), (char *)(into), size(n))
#define MPI_Alltoall(from, n, type, into, ...) \
    (crowd ? crowd_alltoall((char *)(from), (char *)(into), size(n)) \
     : bare_swap((char *)(from) + self * size(n), (char *)(from) + !self * size(n), (char *)(into), size(n)))

#include "mpibench.c"
