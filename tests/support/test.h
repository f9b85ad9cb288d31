/* What every test includes: cmocka, and scratch files. */
#ifndef FXB_TESTS_TEST_H
#define FXB_TESTS_TEST_H

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Fails the test. Unlike cmocka's own, static analysis knows that it does not return. */
_Noreturn FXB_PRINTF(3, 4) void test_fail_at(const char *file, int line, const char *format, ...);
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define check(condition) ((condition) ? (void)0 : test_fail("%s", #condition))

/* NaN fails. */
#define check_near(got, want, tolerance)                                                           \
    check_near_at(__FILE__, __LINE__, #got, (double)(got), (double)(want), (double)(tolerance))
void check_near_at(const char *file, int line, const char *what, double got, double want,
                   double tolerance);
#define check_contains(text, part) check_contains_at(__FILE__, __LINE__, text, part)
void check_contains_at(const char *file, int line, const char *text, const char *part);
/* For a call that reports through `err`. */
#define check_ok(call, err) ((call) ? (void)0 : test_fail("%s: %s", #call, test_describe(err)))
const char *test_describe(const struct fxb_error *err);

/* Freed when the program ends. */
struct fxb_arena *test_arena(void);
#define test_format(...) fxb_format(test_arena(), __VA_ARGS__)
/* A cmocka setup: moves into a new, empty folder, which is removed when the program ends. */
int test_enter_folder(void **state);
#define TEST(function) cmocka_unit_test_setup(function, test_enter_folder)
/* Leaves out the tests that are named in FXBAKE_TEST_OMIT, with a space on each side. */
int test_run_group(const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                   CMFixtureFunction teardown);
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    test_run_group(tests, FXB_COUNT(tests), setup, teardown)
void test_write(const char *path, const void *bytes, size_t size);
void test_write_text(const char *path, const char *text);
/* With a NUL after the bytes. `size` may be NULL. */
const char *test_read(const char *path, size_t *size);
/* Turns each ' into ", so that JSON in C stays readable. */
const char *test_json(const char *text);
/* A seeded generator: from 0 to below `limit`. */
int test_random(uint64_t *state, int limit);

/* 8-bit RGBA, top row first. */
struct test_picture {
    int width, height;
    const uint8_t *pixels;
};
/* Through libpng, which the product does not use. */
struct test_picture test_read_png(const char *path);
void test_write_png(const char *path, struct test_picture picture);
const uint8_t *test_pixel(struct test_picture picture, int x, int y);
/* Each channel within 1. */
#define check_pixel(picture, x, y, r, g, b, a) check_pixel_within(picture, x, y, r, g, b, a, 1)
#define check_pixel_within(picture, x, y, r, g, b, a, tolerance)                                   \
    check_pixel_at(__FILE__, __LINE__, picture, x, y, (double[4]){r, g, b, a}, tolerance)
void check_pixel_at(const char *file, int line, struct test_picture picture, int x, int y,
                    const double want[4], double tolerance);
/* Over all channels of two pictures of one size. */
struct test_difference {
    int largest;
    double mean;
};
struct test_difference test_compare(struct test_picture a, struct test_picture b);

struct test_run {
    int status; /* 128 + the signal, if one ended it */
    const char *out, *err;
    size_t out_size;
};
/* Runs a shell command in the current folder, with the built fxbake first on PATH, or
 * the one in the folder FXBAKE_TEST_PATH. */
FXB_PRINTF(1, 2) struct test_run test_shell(const char *format, ...);
/* The same, and fails the test unless the command succeeds. */
#define check_shell(...) check_shell_at(__FILE__, __LINE__, test_shell(__VA_ARGS__))
struct test_run check_shell_at(const char *file, int line, struct test_run run);

#endif
