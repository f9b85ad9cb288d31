/* Loops that the compiler vectorises. */
#ifndef FXB_BASE_SIMD_H
#define FXB_BASE_SIMD_H

/* Builds a function for AVX2 too, and picks a version when the program starts, which only ELF can
 * do. ThreadSanitizer is not yet running at that point. */
#if defined(__x86_64__) && defined(__ELF__) && !defined(__SANITIZE_THREAD__)
#define FXB_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define FXB_VECTORISED
#endif

/* Goes before a loop in which no turn reads what another writes. */
#ifdef __clang__
#define FXB_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define FXB_INDEPENDENT _Pragma("GCC ivdep")
#endif

#endif
