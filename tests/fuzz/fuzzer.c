/* libFuzzer's entry points. FUZZ_TARGET names the target, and the current folder is scratch. */
#include "targets.h"

#include <stdlib.h>
#include <string.h>

static const struct fuzz_target *target = fuzz_targets;

int initialize(void) __asm__("LLVMFuzzerInitialize");
int test_one_input(const char *bytes, size_t size) __asm__("LLVMFuzzerTestOneInput");

int initialize(void)
{
    const char *name = getenv("FUZZ_TARGET");
    while (name && target->name && strcmp(target->name, name) != 0)
        target++;
    if (!name || !target->name)
        fxb_fatal("FUZZ_TARGET must name a folder of tests/fuzz/seeds");
    return 0;
}

int test_one_input(const char *bytes, size_t size)
{
    struct fxb_error err;
    fuzz_read(target, bytes, size, &err);
    return 0;
}
