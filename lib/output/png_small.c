/* `small` PNG: each pixel format that loses nothing is tried with each filter at a quick setting,
 * and the winner is compressed hard. Colour under alpha 0 is kept, since bleed puts it there. */
#include "output/deflate.h"
#include "output/png.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_COLOURS = 256, SLOT_BITS = 11 };

struct palette {
    int count; /* over MAX_COLOURS: too many */
    uint8_t colours[MAX_COLOURS][4];
    uint16_t slots[1 << SLOT_BITS]; /* a hash table of indices plus one */
};

struct survey {
    bool is_grey, is_opaque;
    struct palette palette;
};

/* The picture in one pixel format. */
struct form {
    enum fxb_png_colour colour;
    int depth, pixel_bytes, row_bytes, height;
    uint8_t *rows;
    enum fxb_png_filter filter; /* the best one, */
    size_t size;                /* and what it gave in the trial */
};

static const uint8_t *row_of(const struct fxb_picture *picture, int y)
{
    return picture->pixels + (size_t)y * picture->stride;
}

/* Adds the colour if it is new and there is room. */
static int index_of(struct palette *palette, const uint8_t *pixel)
{
    uint32_t key;
    memcpy(&key, pixel, sizeof key);
    size_t slot = key * 0x9E3779B1U >> (32 - SLOT_BITS);
    for (; palette->slots[slot]; slot = (slot + 1) % FXB_COUNT(palette->slots))
        if (memcmp(palette->colours[palette->slots[slot] - 1], pixel, 4) == 0)
            return palette->slots[slot] - 1;
    if (palette->count++ < MAX_COLOURS) {
        memcpy(palette->colours[palette->count - 1], pixel, 4);
        palette->slots[slot] = (uint16_t)palette->count;
    }
    return palette->count - 1;
}

/* By alpha and then brightness: tRNS stays short, and a gradient's indices run smoothly. */
static int compare_colours(const void *left, const void *right)
{
    const uint8_t *a = left, *b = right;
    const int brighter = a[0] + a[1] + a[2] - b[0] - b[1] - b[2];
    if (a[3] != b[3])
        return a[3] - b[3];
    return brighter ? brighter : memcmp(a, b, 3);
}

static void survey_picture(const struct fxb_picture *picture, struct survey *survey)
{
    *survey = (struct survey){.is_grey = true, .is_opaque = true};
    struct palette seen = {0};
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = row_of(picture, y);
        for (int x = 0; x < picture->width; x++, pixel += 4) {
            survey->is_grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
            survey->is_opaque &= pixel[3] == 255;
            if (seen.count <= MAX_COLOURS)
                index_of(&seen, pixel);
        }
    }
    if (seen.count > MAX_COLOURS) {
        survey->palette.count = seen.count;
        return;
    }
    qsort(seen.colours, (size_t)seen.count, sizeof seen.colours[0], compare_colours);
    for (int i = 0; i < seen.count; i++)
        index_of(&survey->palette, seen.colours[i]);
}

static struct form make_form(const struct fxb_picture *picture, enum fxb_png_colour colour,
                             int depth, int pixel_bytes)
{
    const int row_bytes = (picture->width * pixel_bytes * depth + 7) / 8;
    return (struct form){.colour = colour,
                         .depth = depth,
                         .pixel_bytes = pixel_bytes,
                         .row_bytes = row_bytes,
                         .height = picture->height,
                         .rows = fxb_alloc((size_t)row_bytes, (size_t)picture->height)};
}

static struct form direct_form(const struct fxb_picture *picture, const struct survey *survey)
{
    static const enum fxb_png_colour by_channels[] = {FXB_PNG_GREY, FXB_PNG_GREY_ALPHA, FXB_PNG_RGB,
                                                      FXB_PNG_RGBA};
    const int colours = survey->is_grey ? 1 : 3, channels = colours + !survey->is_opaque;
    const struct form form = make_form(picture, by_channels[channels - 1], 8, channels);
    uint8_t *to = form.rows;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = row_of(picture, y);
        for (int x = 0; x < picture->width; x++, pixel += 4)
            for (int c = 0; c < channels; c++)
                *to++ = pixel[c < colours ? c : 3];
    }
    return form;
}

static struct form indexed_form(const struct fxb_picture *picture, struct palette *palette)
{
    int depth = 1;
    while (1 << depth < palette->count)
        depth *= 2;
    const struct form form = make_form(picture, FXB_PNG_PALETTE, depth, 1);
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *pixel = row_of(picture, y);
        uint8_t *to = form.rows + (size_t)y * (size_t)form.row_bytes;
        for (int bit = 0; bit < picture->width * depth; bit += depth, pixel += 4)
            to[bit / 8] |= (uint8_t)(index_of(palette, pixel) << (8 - depth - bit % 8));
    }
    return form;
}

static void compress_form(const struct form *form, enum fxb_png_filter filter,
                          enum fxb_compression compression, struct fxb_buffer *stream)
{
    const size_t size = ((size_t)form->row_bytes + 1) * (size_t)form->height;
    uint8_t *filtered = fxb_realloc(NULL, size, 1);
    fxb_png_filter_rows(form->rows, form->row_bytes, form->height, form->pixel_bytes, filter,
                        filtered);
    fxb_deflate(filtered, size, compression, NULL, stream);
    free(filtered);
}

/* One filter at a time, so that memory stays near the picture's size. */
static void choose_filter(struct form *form)
{
    form->size = SIZE_MAX;
    for (enum fxb_png_filter filter = 0; filter < FXB_PNG_FILTER_COUNT; filter++) {
        struct fxb_buffer stream = {0};
        compress_form(form, filter, FXB_COMPRESSION_BALANCED, &stream);
        if (stream.size < form->size) {
            form->size = stream.size;
            form->filter = filter;
        }
        fxb_buffer_free(&stream);
    }
}

static void add_palette(const struct palette *palette, struct fxb_buffer *file)
{
    uint8_t colours[MAX_COLOURS][3], alphas[MAX_COLOURS];
    size_t translucent = 0;
    for (int i = 0; i < palette->count; i++) {
        memcpy(colours[i], palette->colours[i], 3);
        if (palette->colours[i][3] < 255)
            alphas[translucent++] = palette->colours[i][3];
    }
    fxb_png_add_chunk(file, "PLTE", colours, 3 * (size_t)palette->count);
    if (translucent)
        fxb_png_add_chunk(file, "tRNS", alphas, translucent);
}

void fxb_png_add_smallest(const struct fxb_picture *picture, struct fxb_buffer *file)
{
    struct survey survey;
    survey_picture(picture, &survey);
    struct form best = direct_form(picture, &survey);
    choose_filter(&best);
    struct fxb_buffer palette_chunks = {0}, stream = {0};
    if (survey.palette.count <= MAX_COLOURS) {
        struct form indexed = indexed_form(picture, &survey.palette);
        choose_filter(&indexed);
        add_palette(&survey.palette, &palette_chunks);
        const bool is_better = indexed.size + palette_chunks.size < best.size;
        free(is_better ? best.rows : indexed.rows);
        best = is_better ? indexed : best;
    }
    compress_form(&best, best.filter, FXB_COMPRESSION_SMALL, &stream);
    fxb_png_add_header(file, picture->width, picture->height, best.depth, best.colour);
    if (best.colour == FXB_PNG_PALETTE)
        fxb_buffer_add(file, palette_chunks.data, palette_chunks.size);
    fxb_png_add_chunk(file, "IDAT", stream.data, stream.size);
    fxb_png_add_chunk(file, "IEND", NULL, 0);
    fxb_buffer_free(&palette_chunks);
    fxb_buffer_free(&stream);
    free(best.rows);
}
