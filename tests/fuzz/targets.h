/* The parsers that are fuzzed. */
#ifndef FXB_TESTS_FUZZ_TARGETS_H
#define FXB_TESTS_FUZZ_TARGETS_H

#include "base/load.h"

enum { FUZZ_MOST_FILES = 4 };

struct fuzz_target {
    const char *name; /* of its folders in seeds/ and findings/ */
    bool (*read)(struct fxb_load *load, const char *path, struct fxb_error *err);
    /* Form feeds cut an input into these, if they are several. The first is read, and may name the
     * others. */
    const char *files[FUZZ_MOST_FILES];
};

/* fence.c: set while an input is read. The fuzzer and its reports need the rest of the disk. */
extern bool fuzz_is_fenced;

/* Ends with a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* Writes the input into the current folder, beside a picture page.tga, and reads it. Aborts if it
 * is refused with no message. */
bool fuzz_read(const struct fuzz_target *target, const char *bytes, size_t size,
               struct fxb_error *err);

#endif
