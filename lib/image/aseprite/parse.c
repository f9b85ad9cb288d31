#include "base/cursor.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "image/aseprite/sprite.h"
#include "image/deflate.h"

#include <string.h>

enum { HEADER_BYTES = 128, FRAME_MAGIC = 0xF1FA, COLORS = 256 };
enum { HAS_LAYER_OPACITY = 1, BLENDS_GROUPS = 2 };

struct parser {
    struct fxb_image_reader *reader;
    struct fxb_ase_sprite *sprite;
    struct fxb_ase_frame *frame;
    struct fxb_cursor chunk;
    uint32_t flags;
    bool has_new_palette, has_layer;
    int groups[FXB_MAX_NESTING]; /* the last layer at each level */
    int depth;
    bool is_wanted[FXB_MAX_NESTING]; /* it is, or lies in, the one that the reader asks for */
    struct fxb_suggestion suggestion;
    struct fxb_error *err;
};

static int field(struct parser *parser, size_t size)
{
    return (int)fxb_cursor_little(&parser->chunk, size);
}

static void skip(struct parser *parser, size_t size)
{
    fxb_cursor_take(&parser->chunk, size);
}

static const char *string(struct parser *parser)
{
    const struct fxb_bytes bytes = fxb_cursor_take(&parser->chunk, (size_t)field(parser, 2));
    return fxb_arena_copy(parser->reader->arena, bytes.data, bytes.size);
}

static bool reject(const struct parser *parser, const char *cause)
{
    return fxb_image_reader_reject(parser->reader, cause, parser->err);
}

/* A frame shares the palette of the one before, until it changes it. */
static uint8_t *color_at(struct parser *parser, uint32_t index)
{
    struct fxb_ase_frame *frame = parser->frame;
    const size_t size = COLORS * sizeof *frame->palette;
    if (frame > parser->sprite->frames && frame->palette == frame[-1].palette)
        frame->palette =
            memcpy(fxb_arena_alloc(parser->reader->arena, size, 1), frame->palette, size);
    return index < COLORS ? frame->palette[index] : NULL;
}

static bool read_old_palette(struct parser *parser, int brightest)
{
    uint32_t index = 0;
    for (int packets = field(parser, 2);
         packets > 0 && !parser->has_new_palette && !parser->chunk.is_short; packets--) {
        index += (uint32_t)field(parser, 1);
        for (int left = (field(parser, 1) + COLORS - 1) % COLORS + 1; left > 0; left--) {
            uint8_t *color = color_at(parser, index++);
            for (int c = 0; c < 4; c++) {
                const int value = c < 3 ? field(parser, 1) * 255 / brightest : 255;
                if (color)
                    color[c] = (uint8_t)value;
            }
        }
    }
    return true;
}

static bool read_palette(struct parser *parser)
{
    parser->has_new_palette = true;
    skip(parser, 4);
    const uint32_t first = (uint32_t)field(parser, 4), last = (uint32_t)field(parser, 4);
    skip(parser, 8);
    for (uint32_t index = first; index <= last && index < COLORS; index++) {
        const int has_name = field(parser, 2) & 1;
        const struct fxb_bytes color = fxb_cursor_take(&parser->chunk, 4);
        memcpy(color_at(parser, index), color.data, color.size);
        skip(parser, has_name ? (size_t)field(parser, 2) : 0);
    }
    return true;
}

static bool read_layer(struct parser *parser)
{
    enum { VISIBLE = 1, BACKGROUND = 8, REFERENCE = 64, GROUP = 1, TILEMAP };
    struct fxb_ase_sprite *sprite = parser->sprite;
    const int flags = field(parser, 2), kind = field(parser, 2), level = field(parser, 2);
    if (level >= FXB_MAX_NESTING || sprite->layer_count == FXB_MAX_LAYERS)
        return fxb_reject(parser->err, parser->reader->name,
                          "it passes the limit of %d layers, or of %d groups within each other",
                          FXB_MAX_LAYERS, FXB_MAX_NESTING);
    if (level > parser->depth)
        return reject(parser, "a layer lies in no group");
    skip(parser, 4);
    const int blend = field(parser, 2), opacity = field(parser, 1);
    skip(parser, 3);
    /* A grey sprite draws the modes of hue and the like as normal. */
    const bool is_plain =
        sprite->pixel_bytes == 2 && blend >= FXB_ASE_HUE && blend < FXB_ASE_HUE + 4;
    const char *name = string(parser), *wanted = parser->reader->layer;
    const bool is_named = wanted && strcmp(name, wanted) == 0;
    if (wanted)
        fxb_suggestion_offer(&parser->suggestion, name);
    parser->has_layer |= is_named;
    parser->is_wanted[level] =
        is_named || (flags & VISIBLE && (level ? parser->is_wanted[level - 1] : !wanted));
    parser->groups[level] = sprite->layer_count;
    parser->depth = level + (kind == GROUP);
    *FXB_APPEND(parser->reader->arena, sprite->layers, sprite->layer_count) =
        (struct fxb_ase_layer){level ? parser->groups[level - 1] : -1,
                               kind == GROUP,
                               parser->is_wanted[level] && !(flags & REFERENCE),
                               flags & BACKGROUND,
                               is_plain ? 0 : blend,
                               parser->flags & HAS_LAYER_OPACITY ? opacity : 255,
                               kind == TILEMAP ? (uint32_t)field(parser, 4) : 0};
    return blend < FXB_ASE_BLEND_COUNT || reject(parser, "a layer has an unknown blend mode");
}

static bool take_pixels(struct parser *parser, double size, bool is_deflated,
                        struct fxb_ase_pixels *out)
{
    const struct fxb_bytes bytes = parser->chunk.rest;
    if (size > FXB_MAX_ASSET_BYTES ||
        size > (double)bytes.size * (is_deflated ? FXB_DEFLATE_BEST_RATIO : 1))
        return reject(parser, "it cannot hold the pixels that it claims");
    *out = (struct fxb_ase_pixels){bytes, is_deflated, (size_t)size};
    return true;
}

/* A linked cel is the other one, in its place and with its opacity. */
static bool link_cel(struct parser *parser, struct fxb_ase_cel *cel)
{
    const struct fxb_ase_frame *frames = parser->sprite->frames;
    const int other = field(parser, 2), z = cel->z;
    for (int i = 0; other < parser->frame - frames && i < frames[other].cel_count; i++) {
        if (frames[other].cels[i].layer == cel->layer) {
            *cel = frames[other].cels[i];
            cel->z = z;
            return true;
        }
    }
    return reject(parser, "a cel is linked to none");
}

static bool read_cel(struct parser *parser)
{
    enum { RAW, LINKED, DEFLATED, TILEMAP };
    struct fxb_ase_frame *frame = parser->frame;
    struct fxb_ase_cel *cel = FXB_APPEND(parser->reader->arena, frame->cels, frame->cel_count);
    cel->layer = field(parser, 2);
    cel->x = (int16_t)field(parser, 2);
    cel->y = (int16_t)field(parser, 2);
    cel->opacity = field(parser, 1);
    const int kind = field(parser, 2);
    cel->z = (int16_t)field(parser, 2);
    skip(parser, 5);
    if (cel->layer >= parser->sprite->layer_count ||
        frame->cel_count > parser->sprite->layer_count || kind > TILEMAP)
        return reject(parser, "a cel has no layer, or is of an unknown type");
    if (kind == LINKED)
        return link_cel(parser, cel);
    cel->width = field(parser, 2);
    cel->height = field(parser, 2);
    cel->is_tilemap = kind == TILEMAP;
    if (cel->is_tilemap) {
        if (field(parser, 2) != 32)
            return reject(parser, "its tiles are not of 32 bits");
        for (int i = 0; i < FXB_TILE_MASKS; i++)
            cel->masks[i] = (uint32_t)field(parser, 4);
        skip(parser, 10);
    }
    return take_pixels(parser,
                       (double)cel->width * cel->height *
                           (double)(cel->is_tilemap ? 4 : parser->sprite->pixel_bytes),
                       kind != RAW, &cel->pixels);
}

static bool read_tileset(struct parser *parser)
{
    enum { IS_LINKED = 1, HAS_TILES = 2 };
    struct fxb_ase_sprite *sprite = parser->sprite;
    if (sprite->tileset_count == FXB_MAX_LAYERS)
        return reject(parser, "it has too many tilesets");
    struct fxb_ase_tileset *set =
        FXB_APPEND(parser->reader->arena, sprite->tilesets, sprite->tileset_count);
    set->id = (uint32_t)field(parser, 4);
    const int flags = field(parser, 4);
    set->count = (uint32_t)field(parser, 4);
    set->width = field(parser, 2);
    set->height = field(parser, 2);
    skip(parser, 16);
    string(parser);
    skip(parser, flags & IS_LINKED ? 12 : 4);
    if (!(flags & HAS_TILES) || !set->width || !set->height)
        return reject(parser, "its tiles are in another file");
    return take_pixels(parser,
                       (double)set->count * set->width * set->height * (double)sprite->pixel_bytes,
                       true, &set->pixels);
}

static bool read_tags(struct parser *parser)
{
    struct fxb_image_reader *reader = parser->reader;
    const int count = field(parser, 2);
    skip(parser, 8);
    for (int i = 0; i < count && !parser->chunk.is_short; i++) {
        struct fxb_tag *tag = FXB_APPEND(reader->arena, reader->tags, reader->tag_count);
        tag->first = field(parser, 2);
        tag->last = field(parser, 2);
        const int direction = field(parser, 1);
        tag->is_reversed = direction & 1;
        tag->bounces = direction & 2;
        tag->passes = field(parser, 2);
        skip(parser, 10);
        tag->name = string(parser);
    }
    return true;
}

static bool read_profile(struct parser *parser)
{
    enum { ICC = 2 };
    const int kind = field(parser, 2);
    skip(parser, 14);
    if (kind == ICC)
        parser->reader->profile = fxb_cursor_take(&parser->chunk, (uint32_t)field(parser, 4));
    return true;
}

static bool read_chunk(struct parser *parser)
{
    switch (field(parser, 2)) {
    case 0x0004:
        return read_old_palette(parser, 255);
    case 0x0011:
        return read_old_palette(parser, 63);
    case 0x2004:
        return read_layer(parser);
    case 0x2005:
        return read_cel(parser);
    case 0x2007:
        return read_profile(parser);
    case 0x2018:
        return read_tags(parser);
    case 0x2019:
        return read_palette(parser);
    case 0x2023:
        return read_tileset(parser);
    default:
        return true;
    }
}

/* Frames and chunks start with their size, which counts itself. */
static struct fxb_cursor take_sized(struct fxb_cursor *from)
{
    const struct fxb_bytes bytes = fxb_cursor_take(from, (size_t)fxb_cursor_little(from, 4) - 4);
    return (struct fxb_cursor){bytes, from->is_short};
}

static bool read_frame(struct parser *parser, struct fxb_cursor frame, uint32_t usual_milliseconds)
{
    if (fxb_cursor_little(&frame, 2) != FRAME_MAGIC)
        return reject(parser, "a frame is missing");
    fxb_cursor_take(&frame, 2);
    const uint32_t milliseconds = fxb_cursor_little(&frame, 2);
    fxb_cursor_take(&frame, 6);
    while (frame.rest.size) {
        parser->chunk = take_sized(&frame);
        if (!read_chunk(parser) ||
            (parser->chunk.is_short && !reject(parser, "a chunk is cut short")))
            return false;
    }
    return fxb_image_reader_add_frame(
        parser->reader, (milliseconds ? milliseconds : usual_milliseconds) / 1000.0, parser->err);
}

static bool is_aseprite(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 4, "\xE0\xA5", 2);
}

static bool open_aseprite(struct fxb_image_reader *reader, struct fxb_error *err)
{
    struct fxb_ase_sprite *sprite = reader->state =
        FXB_NEW(reader->arena, struct fxb_ase_sprite, 1);
    struct parser parser = {reader, sprite, .chunk = fxb_cursor_at(reader->file, 6),
                            .suggestion.typed = reader->layer, .err = err};
    const int count = field(&parser, 2), width = field(&parser, 2), height = field(&parser, 2),
              bits = field(&parser, 2);
    parser.flags = (uint32_t)field(&parser, 4);
    const uint32_t milliseconds = (uint32_t)field(&parser, 2);
    skip(&parser, 8);
    *sprite =
        (struct fxb_ase_sprite){(size_t)bits / 8, field(&parser, 1), parser.flags & BLENDS_GROUPS,
                                .frames = FXB_NEW(reader->arena, struct fxb_ase_frame, count)};
    if (!count || (bits != 8 && bits != 16 && bits != 32))
        return reject(&parser, "its header is not valid");
    struct fxb_cursor rest = fxb_cursor_at(reader->file, HEADER_BYTES);
    for (parser.frame = sprite->frames; parser.frame < sprite->frames + count; parser.frame++) {
        parser.frame->palette = parser.frame > sprite->frames
                                    ? parser.frame[-1].palette
                                    : fxb_arena_alloc(reader->arena, COLORS, 4);
        if (!read_frame(&parser, take_sized(&rest), milliseconds))
            return false;
    }
    if (reader->layer && !parser.has_layer)
        return fxb_reject(err, reader->name, "it has no layer \"%s\"", reader->layer) ||
               fxb_suggestion_hint(&parser.suggestion, err);
    return fxb_image_reader_accept(reader, (uint32_t)width, (uint32_t)height, true, err);
}

const struct fxb_image_format fxb_aseprite_format = {"Aseprite", is_aseprite, open_aseprite,
                                                     .read = fxb_ase_draw, .has_frames = true};
