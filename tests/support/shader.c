#include "support/shader.h"

const char *test_shader_document(const char *path, const char *params)
{
    return test_format("{'size': [8, 4], 'frames': 11, 'fps': 10,"
                       " 'layers': [{'effect': '%s', 'params': {%s}}]}",
                       path, params);
}

struct test_picture test_shader(const char *path, const char *text, const char *params, int frame)
{
    test_write_text(path, text);
    return test_render(test_shader_document(path, params), frame);
}

const char *test_shader_error(const char *path, const char *text, const char *params)
{
    test_write_text(path, text);
    return test_render_error(test_shader_document(path, params), 0);
}

void test_write_card(void)
{
    static const uint8_t pixels[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                     0,   0, 255, 255, 255, 255, 255, 128};
    test_write_png("card.png", (struct test_picture){2, 2, pixels});
}

void test_write_column(const char *path, const uint8_t *greys, int count)
{
    uint8_t *pixels = FXB_NEW(test_arena(), uint8_t, 4 * count);
    for (int i = 0; i < 4 * count; i++)
        pixels[i] = i % 4 == 3 ? 255 : greys[i / 4];
    test_write_png(path, (struct test_picture){1, count, pixels});
}
