#include "image/ktx.h"

#include "base/cursor.h"
#include "base/integer.h"
#include "image/astc.h"
#include "image/mipmaps.h"
#include "image/reader.h"

#include <string.h>

/* The header's words, after the 12 bytes of its magic. */
enum {
    ORDER = 3,
    TYPE_SIZE = 5,
    FORMAT = 7,
    BASE_FORMAT,
    WIDTH,
    HEIGHT,
    DEPTH,
    ELEMENTS,
    FACES,
    LEVELS,
    NOTES_SIZE,
    WORDS
};
enum {
    OWN_ORDER = 0x04030201,
    GL_RGBA = 0x1908,
    FIRST_ASTC = 0x93B0,
    SRGB_BIT = 0x20,
    MOST_LEVELS = 15
};

/* By their formats' numbers. */
static const int blocks[][2] = {{4, 4}, {5, 4},  {5, 5},  {6, 5},  {6, 6},   {8, 5},   {8, 6},
                                {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12}};

static void add_word(size_t number, struct fxb_buffer *file)
{
    fxb_buffer_add(file, &(uint32_t){fxb_little_32((uint32_t)number)}, 4);
}

static void add_note(const char *key, const char *value, struct fxb_buffer *file)
{
    const size_t size = strlen(key) + strlen(value) + 2;
    add_word(size, file);
    fxb_buffer_add(file, key, strlen(key) + 1);
    fxb_buffer_add(file, value, strlen(value) + 1);
    fxb_buffer_add(file, (char[4]){0}, -size % 4);
}

static void add_header(struct fxb_astc_format format, const struct fxb_picture *picture, int levels,
                       struct fxb_buffer *file)
{
    struct fxb_buffer notes = {0};
    char room[FXB_PROVENANCE_SIZE + 1] = "";
    add_note("fxbake", memset(room, ' ', FXB_PROVENANCE_SIZE), &notes);
    add_note("KTXorientation", "S=r,T=d", &notes);
    size_t kind = 0;
    while (memcmp(blocks[kind], format.block, sizeof format.block) != 0)
        kind++;
    const size_t words[WORDS] = {[ORDER] = OWN_ORDER,
                                 [TYPE_SIZE] = 1,
                                 [FORMAT] = FIRST_ASTC + kind + (format.is_srgb ? SRGB_BIT : 0),
                                 [BASE_FORMAT] = GL_RGBA,
                                 [WIDTH] = (size_t)picture->width,
                                 [HEIGHT] = (size_t)picture->height,
                                 [FACES] = 1,
                                 [LEVELS] = (size_t)levels,
                                 [NOTES_SIZE] = notes.size};
    fxb_buffer_text(file, FXB_KTX_MAGIC "\r\n\x1A\n");
    for (int i = ORDER; i < WORDS; i++)
        add_word(words[i], file);
    fxb_buffer_add(file, notes.data, notes.size);
    fxb_buffer_free(&notes);
}

bool fxb_ktx_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                    struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err)
{
    /* Only an engine that blends in linear light wants the sampler to decode sRGB. */
    const struct fxb_astc_format format = {{options->astc_block, options->astc_block},
                                           options->alpha == FXB_ALPHA_PREMULTIPLIED_LINEAR};
    const int levels = options->mipmaps ? fxb_mipmap_levels(picture->width, picture->height) : 1;
    add_header(format, picture, levels, file);
    struct fxb_picture level = *picture;
    const char *problem = NULL;
    for (int i = 0; !problem && i < levels; i++) {
        if (i > 0)
            fxb_mipmap_halve(&level, picture, options, pool);
        const size_t size = fxb_astc_bytes(format, level.width, level.height);
        add_word(size, file);
        const size_t start = file->size;
        problem = fxb_astc_encode(format, &level, pool,
                                  (uint8_t *)fxb_buffer_resize(file, start + size) + start);
    }
    fxb_mipmap_free(&level, picture);
    return !problem || fxb_fail(err, options->path, "cannot compress the picture: %s", problem);
}

/* 0 past the file's end. */
static uint32_t word_of(struct fxb_bytes file, size_t index)
{
    uint32_t word = 0;
    if (4 * index + 4 <= file.size)
        memcpy(&word, file.data + 4 * index, 4);
    return fxb_little_32(word);
}

static bool read_format(struct fxb_bytes file, struct fxb_astc_format *out)
{
    const uint32_t number = word_of(file, FORMAT) - FIRST_ASTC, kind = number & ~(uint32_t)SRGB_BIT;
    if (word_of(file, ORDER) != OWN_ORDER || kind >= FXB_COUNT(blocks) ||
        word_of(file, DEPTH) > 1 || word_of(file, ELEMENTS) > 1 || word_of(file, FACES) != 1)
        return false;
    *out = (struct fxb_astc_format){{blocks[kind][0], blocks[kind][1]}, number != kind};
    return true;
}

int fxb_ktx_levels(struct fxb_bytes file)
{
    return (int)MIN(MAX(word_of(file, LEVELS), 1), MOST_LEVELS);
}

void fxb_ktx_describe(struct fxb_bytes file, struct fxb_buffer *text)
{
    struct fxb_astc_format format;
    if (read_format(file, &format))
        fxb_buffer_printf(text, "%s%dx%d ASTC", format.is_srgb ? "sRGB " : "", format.block[0],
                          format.block[1]);
    else
        fxb_buffer_text(text, "foreign KTX");
    fxb_mipmap_describe(fxb_ktx_levels(file), word_of(file, WIDTH), word_of(file, HEIGHT), text);
}

static bool is_ktx(struct fxb_bytes file)
{
    return fxb_bytes_match(file, FXB_KTX_MAGIC);
}

/* Some exporters store the bottom row first, as OpenGL wants it, and say so in a note. */
static bool runs_upward(struct fxb_bytes file)
{
    static const char note[] = "KTXorientation\0S=r,T=u";
    struct fxb_cursor cursor = fxb_cursor_at(file, (size_t)4 * WORDS);
    const struct fxb_bytes notes = fxb_cursor_take(&cursor, word_of(file, NOTES_SIZE));
    return memmem(notes.data, notes.size, note, sizeof note - 1) != NULL;
}

/* The level that is read. */
struct level {
    struct fxb_astc_format format;
    const uint8_t *blocks;
};

static bool open_ktx(struct fxb_image_reader *reader, struct fxb_error *err)
{
    const struct fxb_bytes file = reader->file;
    struct level *level = reader->state = FXB_NEW(reader->arena, struct level, 1);
    if (!read_format(file, &level->format))
        return fxb_reject(err, reader->name, "the KTX file is not one picture in ASTC") ||
               fxb_hint(err, "save it as a PNG");
    if (!fxb_image_check_size(reader->name, word_of(file, WIDTH), word_of(file, HEIGHT), err))
        return false;
    int width = (int)word_of(file, WIDTH), height = (int)word_of(file, HEIGHT);
    /* Each level follows a word with its size. */
    uint64_t start = (uint64_t)4 * WORDS + word_of(file, NOTES_SIZE) + 4;
    for (int i = 0; i < reader->level; i++, width = MAX(width / 2, 1), height = MAX(height / 2, 1))
        start += fxb_astc_bytes(level->format, width, height) + 4;
    if (file.size < start + fxb_astc_bytes(level->format, width, height))
        return fxb_reject(err, reader->name, "the KTX file is cut short");
    reader->orientation = runs_upward(file) ? FXB_FLIPPED_Y : 0;
    level->blocks = (const uint8_t *)file.data + start;
    return fxb_image_reader_accept(reader, (uint32_t)width, (uint32_t)height, true, err);
}

static bool read_ktx(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    (void)index;
    const struct level *level = reader->state;
    const struct fxb_image *image = &reader->image;
    *pixels = fxb_alloc(fxb_image_bytes(image), 1);
    const struct fxb_picture picture =
        fxb_picture_of(*pixels, image->width, image->height, image->type);
    const char *problem = fxb_astc_decode(level->format, level->blocks, &picture);
    return !problem || fxb_fail(err, reader->name, "cannot decompress the picture: %s", problem);
}

const struct fxb_image_format fxb_ktx_format = {"KTX", is_ktx, open_ktx, .read = read_ktx};
