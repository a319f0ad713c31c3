// Stands in for the C library of a platform whose headers are not here. It has only the types that
// a shared struct may hold; clang's own headers give them the target's sizes.
#ifndef CLABI_C_LIBRARY_H
#define CLABI_C_LIBRARY_H

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

typedef struct clabi_file FILE;
#define assert(condition) ((void)0)
#ifndef __cplusplus
#define static_assert _Static_assert
#endif

#ifdef _WIN32
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned long DWORD, ULONG;
typedef unsigned int UINT;
typedef int BOOL, INT;
typedef long LONG;
typedef float FLOAT;
#else
typedef ptrdiff_t ssize_t;
typedef unsigned char u_char;
typedef unsigned short ushort, u_short;
typedef unsigned int uint, u_int;
typedef unsigned long ulong, u_long;
#endif

#endif
