/* The type of mpibench's payloads: double, or as -DBYTE, -DINT or -DFLOAT says. */
#pragma once
#if defined BYTE
typedef signed char element;
#define ELEMENT MPI_SIGNED_CHAR
#elif defined INT
typedef int element;
#define ELEMENT MPI_INT
#elif defined FLOAT
typedef float element;
#define ELEMENT MPI_FLOAT
#else
typedef double element;
#define ELEMENT MPI_DOUBLE
#endif
