/* Measuring rendered pictures. */
#ifndef FXB_TESTS_PICTURES_H
#define FXB_TESTS_PICTURES_H

#include "support/test.h"

/* The sum of one channel over a box, in whole pixels' worth. */
double test_sum(struct test_picture picture, int channel, int x, int y, int width, int height);
/* The alpha of the whole picture, in pixels. */
double test_area(struct test_picture picture);
struct test_picture test_crop(struct test_picture picture, int x, int y, int width, int height);
/* Each pixel is the mean of `factor` squared. */
struct test_picture test_reduce(struct test_picture picture, int factor);

#define check_same(a, b, tolerance) check_near(test_compare(a, b).largest, 0, tolerance)

#endif
