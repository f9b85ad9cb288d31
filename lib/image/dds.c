#include "image/dds.h"

#include "base/integer.h"
#include "image/block.h"
#include "image/mipmaps.h"
#include "image/reader.h"

#include <string.h>

#define FOUR_CC(a, b, c, d) ((a) | (b) << 8 | (c) << 16 | (d) << 24)

/* The file's first 32 words, the magic among them. */
enum { MAGIC, SIZE, FLAGS, HEIGHT, WIDTH, PITCH, LEVELS = 7, FORMAT = 19, CAPS = 27, WORDS = 32 };
/* The words of DDS_PIXELFORMAT, from FORMAT on. The masks are red, green, blue and alpha. */
enum { KIND = 1, CODE, BITS, MASKS, FORMAT_WORDS = 8 };
enum { HEADER_BYTES = 4 * WORDS };
enum { HAS_BASICS = 0x1007, HAS_PITCH = 0x8, HAS_LEVELS = 0x20000, HAS_LINEAR_SIZE = 0x80000 };
enum { IS_TEXTURE = 0x1000, IS_MIPMAPPED = 0x400008 };
enum { WITH_ALPHA_MASK = 0x1, BY_FOUR_CC = 0x4, BY_RGB_MASKS = 0x40, BY_LUMINANCE_MASK = 0x20000 };

enum { MOST_LEVELS = 32 };

/* A unit is a block, or a pixel. */
static const struct format {
    int unit_side, unit_bytes;
    uint32_t words[FORMAT_WORDS]; /* DDS_PIXELFORMAT */
} formats[] = {
    [FXB_DDS_BC1] = {FXB_BLOCK_SIDE, 8, {32, BY_FOUR_CC, FOUR_CC('D', 'X', 'T', '1')}},
    [FXB_DDS_BC2] = {FXB_BLOCK_SIDE, 16, {32, BY_FOUR_CC, FOUR_CC('D', 'X', 'T', '3')}},
    [FXB_DDS_BC3] = {FXB_BLOCK_SIDE, 16, {32, BY_FOUR_CC, FOUR_CC('D', 'X', 'T', '5')}},
    [FXB_DDS_GREY] = {1, 1, {32, BY_LUMINANCE_MASK, 0, 8, 0xFF}},
    [FXB_DDS_RGBA] =
        {1, 4, {32, BY_RGB_MASKS | WITH_ALPHA_MASK, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000}},
    /* Not ATI1 and ATI2: readers disagree on the order of ATI2's channels. */
    [FXB_DDS_BC4] = {FXB_BLOCK_SIDE, 8, {32, BY_FOUR_CC, FOUR_CC('B', 'C', '4', 'U')}},
    [FXB_DDS_BC5] = {FXB_BLOCK_SIDE, 16, {32, BY_FOUR_CC, FOUR_CC('B', 'C', '5', 'U')}},
};

const char *const fxb_dds_format_names[] = {"bc1",  "bc2", "bc3", "grey",
                                            "rgba", "bc4", "bc5", NULL};

struct level {
    struct fxb_picture picture;
    const struct fxb_picture_options *options;
    uint8_t *bytes;
};

static size_t row_bytes(const struct format *format, int width)
{
    return (size_t)fxb_divide_up(width, format->unit_side) * (size_t)format->unit_bytes;
}

static size_t level_bytes(const struct format *format, int width, int height)
{
    return row_bytes(format, width) * (size_t)fxb_divide_up(height, format->unit_side);
}

/* Past the picture's edge, the edge repeats. */
static const uint8_t *pixel_at(const struct fxb_picture *picture, int x, int y)
{
    x = x < picture->width ? x : picture->width - 1;
    y = y < picture->height ? y : picture->height - 1;
    return fxb_picture_at(picture, x, y);
}

/* Of colour, BT.709 luma over black. The weights add up to 256, so grey stays exact. */
static uint8_t grey_of(const uint8_t *pixel, const struct fxb_picture_options *options)
{
    if (options->is_data || options->channels == 1)
        return pixel[0];
    const int luma = 54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2];
    const int alpha = fxb_color_is_straight(options) ? pixel[3] : 255;
    return (uint8_t)((luma * alpha + 128 * 255) / (256 * 255));
}

static void gather_block(const struct level *level, int x, int y, struct fxb_block *block)
{
    const enum fxb_dds_format kind = level->options->dds_format;
    for (int i = 0; i < FXB_BLOCK_PIXELS; i++)
        memcpy(block->pixels[i],
               pixel_at(&level->picture, x + i % FXB_BLOCK_SIDE, y + i / FXB_BLOCK_SIDE), 4);
    for (int i = 0; kind == FXB_DDS_BC4 && i < FXB_BLOCK_PIXELS; i++)
        block->pixels[i][0] = grey_of(block->pixels[i], level->options);
    /* BC1 would turn black what is clear. */
    if (kind == FXB_DDS_BC1 && !fxb_alpha_is_coverage(level->options))
        for (int i = 0; i < FXB_BLOCK_PIXELS; i++)
            block->pixels[i][3] = 255;
}

static void encode_row(void *context, int row)
{
    const struct level *level = context;
    const enum fxb_dds_format kind = level->options->dds_format;
    const struct format *format = &formats[kind];
    const int y = row * format->unit_side;
    uint8_t *to = level->bytes + (size_t)row * row_bytes(format, level->picture.width);
    struct fxb_block block, previous;
    for (int x = 0; x < level->picture.width; x += format->unit_side, to += format->unit_bytes) {
        if (kind == FXB_DDS_GREY) {
            *to = grey_of(pixel_at(&level->picture, x, y), level->options);
        } else if (kind == FXB_DDS_RGBA) {
            const uint8_t *from = pixel_at(&level->picture, x, y);
            memcpy(to, (uint8_t[]){from[2], from[1], from[0], from[3]}, 4);
        } else {
            gather_block(level, x, y, &block);
            /* Much of a sheet is runs of clear blocks. */
            if (x && memcmp(&block, &previous, sizeof block) == 0)
                memcpy(to, to - format->unit_bytes, (size_t)format->unit_bytes);
            else
                fxb_block_encode(&block, kind, to);
            previous = block;
        }
    }
}

static void add_header(const struct format *format, int width, int height, int levels,
                       struct fxb_buffer *file)
{
    const bool has_blocks = format->unit_side > 1;
    uint32_t words[WORDS] = {
        [MAGIC] = FOUR_CC('D', 'D', 'S', ' '),
        [SIZE] = HEADER_BYTES - 4,
        [FLAGS] = HAS_BASICS | (has_blocks ? HAS_LINEAR_SIZE : HAS_PITCH),
        [HEIGHT] = (uint32_t)height,
        [WIDTH] = (uint32_t)width,
        [PITCH] = (uint32_t)level_bytes(format, width, has_blocks ? height : 1),
        [LEVELS] = (uint32_t)levels,
        [CAPS] = IS_TEXTURE,
    };
    if (levels > 1) {
        words[FLAGS] |= HAS_LEVELS;
        words[CAPS] |= IS_MIPMAPPED;
    }
    memcpy(words + FORMAT, format->words, sizeof format->words);
    for (int i = 0; i < WORDS; i++)
        words[i] = fxb_little_32(words[i]);
    fxb_buffer_add(file, words, sizeof words);
}

void fxb_dds_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                    struct fxb_pool *pool, struct fxb_buffer *file)
{
    const struct format *format = &formats[options->dds_format];
    const int levels = options->mipmaps ? fxb_mipmap_levels(picture->width, picture->height) : 1;
    add_header(format, picture->width, picture->height, levels, file);

    struct level level = {*picture, options, NULL};
    for (int i = 0; i < levels; i++) {
        if (i > 0)
            fxb_mipmap_halve(&level.picture, picture, options, pool);
        const size_t start = file->size;
        const size_t size = level_bytes(format, level.picture.width, level.picture.height);
        level.bytes = (uint8_t *)fxb_buffer_resize(file, start + size) + start;
        fxb_pool_for(pool, fxb_divide_up(level.picture.height, format->unit_side), encode_row,
                     &level);
    }
    fxb_mipmap_free(&level.picture, picture);
}

/* How a file's pixels are stored: as one kind of block, or with a byte for each channel. */
struct source {
    struct format format;
    enum fxb_dds_format block;
    int places[4];        /* in a pixel; -1 where the channel is 255 */
    const uint8_t *units; /* of the level that is read */
};

/* Other tools leave what they like in the words that the kind does not use. */
static bool find_source(const uint32_t words[FORMAT_WORDS], struct source *source)
{
    if (words[KIND] & BY_FOUR_CC) {
        for (enum fxb_dds_format block = 0; block < FXB_COUNT(formats); block++) {
            *source = (struct source){formats[block], .block = block};
            if (formats[block].unit_side > 1 && words[CODE] == formats[block].words[CODE])
                return true;
        }
        return false;
    }
    if (!(words[KIND] & (BY_RGB_MASKS | BY_LUMINANCE_MASK)) || words[BITS] % 8 || words[BITS] > 32)
        return false;
    *source = (struct source){{1, (int)words[BITS] / 8, {0}}, .places = {-1, -1, -1, -1}};
    for (int c = 0; c < (words[KIND] & WITH_ALPHA_MASK ? 4 : 3); c++) {
        const uint32_t mask = words[MASKS + (words[KIND] & BY_LUMINANCE_MASK && c < 3 ? 0 : c)];
        for (int place = 0; place < source->format.unit_bytes; place++)
            if (mask == 0xFFU << 8 * place)
                source->places[c] = place;
        if (source->places[c] < 0)
            return false;
    }
    return true;
}

static uint8_t *decode_level(const struct source *source, int width, int height)
{
    const uint8_t *from = source->units;
    const int side = source->format.unit_side;
    uint8_t *pixels = fxb_alloc((size_t)width * (size_t)height, 4);
    for (int y = 0; y < height; y += side) {
        for (int x = 0; x < width; x += side, from += source->format.unit_bytes) {
            struct fxb_block unit;
            if (side > 1)
                fxb_block_decode(from, source->block, &unit);
            else
                for (int c = 0; c < 4; c++)
                    unit.pixels[0][c] = source->places[c] < 0 ? 255 : from[source->places[c]];
            for (int row = 0; row < side && y + row < height; row++)
                memcpy(pixels + 4 * ((size_t)(y + row) * (size_t)width + (size_t)x),
                       unit.pixels + (ptrdiff_t)row * side, 4 * (size_t)MIN(width - x, side));
        }
    }
    return pixels;
}

static void read_header(struct fxb_bytes file, uint32_t words[WORDS])
{
    memset(words, 0, HEADER_BYTES);
    memcpy(words, file.data, MIN(file.size, HEADER_BYTES));
    for (int i = 0; i < WORDS; i++)
        words[i] = fxb_little_32(words[i]);
}

int fxb_dds_levels(struct fxb_bytes file)
{
    uint32_t words[WORDS];
    read_header(file, words);
    return words[FLAGS] & HAS_LEVELS ? (int)MIN(MAX(words[LEVELS], 1), MOST_LEVELS) : 1;
}

void fxb_dds_describe(struct fxb_bytes file, struct fxb_buffer *text)
{
    uint32_t words[WORDS];
    read_header(file, words);
    const char *name = "foreign";
    for (size_t i = 0; i < FXB_COUNT(formats); i++)
        if (memcmp(words + FORMAT, formats[i].words, sizeof formats[i].words) == 0)
            name = fxb_dds_format_names[i];
    fxb_buffer_printf(text, "%s DDS", name);
    fxb_mipmap_describe(fxb_dds_levels(file), words[WIDTH], words[HEIGHT], text);
}

static bool is_dds(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "DDS ", 4);
}

static bool open_dds(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct source *source = reader->state = FXB_NEW(reader->arena, struct source, 1);
    uint32_t words[WORDS];
    read_header(reader->file, words);
    if (!find_source(words + FORMAT, source))
        return fxb_reject(err, reader->name,
                          "the DDS file is not DXT1, DXT3, DXT5, BC4U, BC5U or 8 bits a channel") ||
               fxb_hint(err, "save it as one of those without the DX10 header, or as a PNG");
    if (!fxb_image_check_size(reader->name, words[WIDTH], words[HEIGHT], err))
        return false;
    int width = (int)words[WIDTH], height = (int)words[HEIGHT];
    size_t start = HEADER_BYTES;
    for (int i = 0; i < reader->level; i++, width = MAX(width / 2, 1), height = MAX(height / 2, 1))
        start += level_bytes(&source->format, width, height);
    if (reader->file.size < start + level_bytes(&source->format, width, height))
        return fxb_reject(err, reader->name, "the DDS file is cut short");
    reader->is_opaque = source->format.unit_side > 1
                            ? source->block == FXB_DDS_BC4 || source->block == FXB_DDS_BC5
                            : source->places[3] < 0;
    source->units = (const uint8_t *)reader->file.data + start;
    return fxb_image_reader_accept(reader, (uint32_t)width, (uint32_t)height, true, err);
}

static bool read_dds(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    (void)index, (void)err;
    *pixels = decode_level(reader->state, reader->image.width, reader->image.height);
    return true;
}

const struct fxb_image_format fxb_dds_format = {"DDS", is_dds, open_dds, .read = read_dds};
