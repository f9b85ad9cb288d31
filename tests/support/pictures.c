#include "support/pictures.h"

double test_sum(struct test_picture picture, int channel, int x, int y, int width, int height)
{
    double sum = 0;
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            sum += test_pixel(picture, column, row)[channel];
    return sum / 255;
}

double test_area(struct test_picture picture)
{
    return test_sum(picture, 3, 0, 0, picture.width, picture.height);
}

struct test_picture test_crop(struct test_picture picture, int x, int y, int width, int height)
{
    uint8_t *pixels = fxb_arena_alloc(test_arena(), (size_t)width * (size_t)height, 4);
    for (int i = 0; i < width * height; i++)
        memcpy(pixels + 4L * i, test_pixel(picture, x + i % width, y + i / width), 4);
    return (struct test_picture){width, height, pixels};
}

struct test_picture test_reduce(struct test_picture picture, int factor)
{
    const int width = picture.width / factor, height = picture.height / factor;
    uint8_t *pixels = fxb_arena_alloc(test_arena(), (size_t)width * (size_t)height, 4);
    for (int i = 0; i < 4 * width * height; i++)
        pixels[i] = (uint8_t)lround(test_sum(picture, i % 4, i / 4 % width * factor,
                                             i / 4 / width * factor, factor, factor) *
                                    255 / (factor * factor));
    return (struct test_picture){width, height, pixels};
}
