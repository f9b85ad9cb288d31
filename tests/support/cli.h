/* For tests that run the program. */
#ifndef FXB_TESTS_CLI_H
#define FXB_TESTS_CLI_H

#include "support/test.h"

/* A document of 8x8 pixels and 6 frames at 10 fps. Frame i is opaque, with a red of 10 * i and a
 * green of `level`, a var that is 100. `more` adds keys, and may use ' for ". It also writes the
 * shader that the document uses, count.frag, beside it. */
void test_write_counter(const char *path, const char *more);
#define check_counter(path, frame, level)                                                          \
    check_pixel(test_read_png(path), 3, 3, 10 * (frame), level, 0, 255)

/* Every file under the folder, hidden ones too, sorted and with a space after each. */
const char *test_files(const char *folder);
#define check_files(folder, want) assert_string_equal(test_files(folder), want)

/* The command must end with this status, and say this on standard error. */
#define check_fails(want, message, ...)                                                            \
    check_fails_at(__FILE__, __LINE__, want, message, test_shell(__VA_ARGS__))
struct test_run check_fails_at(const char *file, int line, int status, const char *message,
                               struct test_run run);

/* Runs a command, which must succeed, and gives the peak memory of its first program in MiB. */
double test_peak_of(const char *command);

/* Before a command: it then finds no driver, so it fails if it tries to start one. */
#define TEST_NO_DRIVER "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null "

/* Before a command: it then has 2 GiB. */
#ifdef FXB_SANITIZED
#define TEST_CAP "ulimit -m 2097152; " /* the sanitizer reserves terabytes of addresses */
#else
#define TEST_CAP "ulimit -v 2097152; "
#endif

/* `text`, with the number for each ~ and the next for each ^. */
const char *test_numbered(const char *text, int number);
/* The same for each number below `count`, joined. */
const char *test_repeat(const char *text, int count);

#endif
