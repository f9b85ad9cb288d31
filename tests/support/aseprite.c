#include "support/aseprite.h"

#include <zlib.h>

static void put(struct fxb_buffer *bytes, size_t at, size_t size, size_t number)
{
    for (size_t i = 0; i < size; i++)
        bytes->data[at + i] = (char)(number >> 8 * i);
}

static void add(struct fxb_buffer *bytes, size_t size, size_t number)
{
    fxb_buffer_add(bytes, (char[128]){0}, size);
    put(bytes, bytes->size - size, size < 4 ? size : 4, number);
}

void test_sprite_frame(struct test_sprite *sprite, int milliseconds)
{
    struct fxb_buffer *bytes = &sprite->bytes;
    if (!sprite->frames++)
        add(bytes, 128, 0);
    sprite->frame_start = bytes->size;
    add(bytes, 4, 16);
    add(bytes, 4, 0xF1FA);
    add(bytes, 8, (size_t)milliseconds);
}

void test_sprite_chunk(struct test_sprite *sprite, int type, const char *fields, ...)
{
    struct fxb_buffer *bytes = &sprite->bytes;
    const size_t start = bytes->size;
    va_list values;
    va_start(values, fields);
    add(bytes, 4, 0);
    add(bytes, 2, (size_t)type);
    for (; *fields; fields++) {
        if (*fields == 's') {
            const char *text = va_arg(values, const char *);
            add(bytes, 2, strlen(text));
            fxb_buffer_text(bytes, text);
        } else if (*fields == 'z') {
            const Bytef *data = va_arg(values, const Bytef *);
            Bytef packed[1024];
            uLongf size = sizeof packed;
            check(compress(packed, &size, data, va_arg(values, size_t)) == Z_OK);
            fxb_buffer_add(bytes, packed, size);
        } else if (*fields <= '9') {
            add(bytes, (size_t)(*fields - '0'), 0);
        } else {
            add(bytes, *fields == 'b' ? 1 : *fields == 'w' ? 2 : 4, (uint32_t)va_arg(values, int));
        }
    }
    va_end(values);
    put(bytes, start, 4, bytes->size - start);
    put(bytes, sprite->frame_start, 4, bytes->size - sprite->frame_start);
    bytes->data[sprite->frame_start + 6]++;
}

void test_sprite_layer(struct test_sprite *sprite, const char *name, int flags, int kind, int level,
                       int blend, int opacity)
{
    test_sprite_chunk(sprite, 0x2004, "www4wb3s4", flags, kind, level, blend, opacity, name);
}

void test_sprite_cel(struct test_sprite *sprite, int layer, int corner, int side, int z,
                     const uint8_t *pixel)
{
    const size_t pixel_size = (size_t)sprite->bits / 8,
                 size = (size_t)side * (size_t)side * pixel_size;
    uint8_t *pixels = FXB_NEW(test_arena(), uint8_t, size);
    for (size_t i = 0; i < size; i++)
        pixels[i] = pixel[i % pixel_size];
    test_sprite_chunk(sprite, 0x2005, "wwwbww5wwz", layer, corner, corner, 255, 2, z, side, side,
                      pixels, size);
}

void test_sprite_save(struct test_sprite *sprite, const char *path)
{
    const int fields[] = {0xA5E0,         sprite->frames, sprite->width,
                          sprite->height, sprite->bits,   sprite->flags};
    put(&sprite->bytes, 0, 4, sprite->bytes.size);
    for (size_t i = 0; i < FXB_COUNT(fields); i++)
        put(&sprite->bytes, 4 + 2 * i, 2, (size_t)fields[i]);
    test_write(path, sprite->bytes.data, sprite->bytes.size);
    fxb_buffer_free(&sprite->bytes);
}
