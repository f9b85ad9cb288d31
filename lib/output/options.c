#include "output/options.h"

#include "base/limits.h"
#include "base/path.h"
#include "image/block.h"
#include "output/maps/channels.h"

#include <stdlib.h>
#include <string.h>

enum {
    FILES = FXB_OUTPUT_SEQUENCE | FXB_OUTPUT_STILL | FXB_OUTPUT_SHEET,
    IMAGES = FILES | FXB_OUTPUT_RAW,
    ALL = IMAGES | FXB_OUTPUT_VIDEO | FXB_OUTPUT_ANIMATION,
};

const char *const fxb_alpha_names[] = {"straight", "premultiplied", "raw", "premultiplied-linear",
                                       NULL};
/* Until they are resolved, `bits` and `astc_block` are indices into these. */
static const char *const depths[] = {"8", "16", NULL};
static const char *const astc_blocks[] = {"4x4", "5x5", "6x6", "8x8", "10x10", "12x12", NULL};
static const char *const greens[] = {"up", "down", NULL};
static const char *const compressions[] = {"fast", "balanced", "small", NULL};
static const char *const spacings[] = {"even", "motion", NULL};
static const char *const layouts[] = {"grid", "packed", NULL};
static const char *const normal_maps[] = {"false", "true", "alpha", "luminance", NULL};
static const char *const metas[] = {"json",     "phaser", "aseprite",  "godot", "libgdx",
                                    "starling", "css",    "c",         "spine", "unreal",
                                    "cocos",    "unity",  "gamemaker", NULL};

#define FIELD(m, bits) FXB_FIELD(struct fxb_output, m), .flag = true, .applies = (bits)
#define ARRAY(m, bits) FXB_ARRAY_FIELD(struct fxb_output, m), .flag = true, .applies = (bits)
#define CHOICE(m, names, bits)                                                                     \
    FXB_CHOICE_FIELD(struct fxb_output, m, names), .flag = true, .applies = (bits)

/* Flags are applied in this order, so a key comes before those whose fit it decides. */
const struct fxb_field fxb_output_fields[] = {
    {FXB_FIELD(struct fxb_output, path), .applies = ALL, .required = true,
     .doc = "Where to write; its form picks the kind of output. {name}, {clip} and {dir} expand."},
    {FIELD(animated, FXB_OUTPUT_WEBP), .def = "false",
     .doc = "Write a .webp path as an animation, not as a sheet."},
    {CHOICE(alpha, fxb_alpha_names, IMAGES), .def = "straight",
     .doc = "Whether colour is stored multiplied by alpha, which keeps additive light exact. Raw "
            "is what a lone shader wrote. The last is for engines that blend in linear light."},
    {CHOICE(bits, depths, FXB_OUTPUT_PNG), .def = "8", .doc = "Bits in each channel."},
    {FIELD(colors, FXB_OUTPUT_PNG), .def_doc = "all", .min = 2, .max = 256,
     .doc = "Reduce the picture to a palette of this many colours, with alpha."},
    {FIELD(channels, IMAGES), .def_doc = "the colour",
     .doc = "One to four sources, stored as data in place of the colour: red, alpha, luminance, "
            "motion.x, six-way.top, @layer and the like."},
    {FXB_FIELD(struct fxb_output, density), .applies = ALL, .def = "1", .min = 0.01, .max = 64,
     .doc = "Multiplies the document's density for this output, as for an @2x sheet."},
    {FXB_ARRAY_FIELD(struct fxb_output, size), .applies = ALL, .def_doc = "the document's",
     .min = 1, .max = FXB_MAX_SIDE,
     .doc = "Pixels of this output's frames, before its density. The picture is scaled to fit."},
    {FXB_FIELD(struct fxb_output, frames), .applies = ALL, .def_doc = "the document's", .min = 1,
     .max = FXB_MAX_FRAMES, .doc = "This output holds the whole duration in this many frames."},
    {FIELD(trim_blank, ALL & ~FXB_OUTPUT_STILL), .def = "false",
     .doc = "Drop the blank frames at both ends of a clip that does not loop, before frames are "
            "shared out."},
    {CHOICE(spacing, spacings, FXB_OUTPUT_SHEET | FXB_OUTPUT_ANIMATION), .def = "even",
     .doc = "With motion, more frames go where more changes, and each has its own duration."},
    {FIELD(bleed, FXB_OUTPUT_STRAIGHT), .def_doc = "4 on sheets, else 0", .min = 0, .max = 256,
     .doc = "Pixels by which colour is carried under alpha 0, against dark fringes."},
    {CHOICE(compression, compressions, FXB_OUTPUT_COMPRESSED),
     .def_doc = "fast for sequences, else balanced",
     .doc = "Trades time for file size. The pixels are the same at each setting."},
    {FIELD(start_number, FXB_OUTPUT_SEQUENCE), .def = "0", .min = 0, .max = 1e9,
     .doc = "The number in the file name of frame 0."},

    {CHOICE(layout, layouts, FXB_OUTPUT_SHEET), .def = "grid",
     .doc = "A grid has equal cells, row by row. Packed frames are trimmed, repeats stored once."},
    {ARRAY(grid, FXB_OUTPUT_GRID), .def_doc = "none", .min = 1, .max = 1000,
     .doc = "Columns and rows: each clip is that many frames, on one page of exactly that grid."},
    {FIELD(columns, FXB_OUTPUT_GRID), .def_doc = "near-square", .min = 1, .max = FXB_MAX_SIDE,
     .doc = "Cells in each row of the grid."},
    {FIELD(max_size, FXB_OUTPUT_SHEET), .def = "4096", .def_doc = "4096, or what grid needs",
     .min = 1, .max = FXB_MAX_SIDE,
     .doc = "The longest side of a page, in pixels. Frames that do not fit go on further pages."},
    {FIELD(power_of_two, FXB_OUTPUT_SHEET), .def = "false",
     .doc = "Round each side of a page up to a power of two; a grid's cells grow to match."},
    {FIELD(crop, FXB_OUTPUT_GRID), .def = "false",
     .doc = "Cut all cells to the box that any frame uses."},
    {FIELD(padding, FXB_OUTPUT_SHEET), .def_doc = "2 when packed, else 0", .min = 0, .max = 256,
     .doc = "Clear pixels between neighbouring frames, outside their extrusion."},
    {FIELD(extrude, FXB_OUTPUT_SHEET), .def_doc = "1 when packed, else 0", .min = 0, .max = 256,
     .doc = "Pixels by which each frame's edge is repeated outward, against seams."},
    {FXB_CHOICES_FIELD(struct fxb_output, meta, metas), .flag = true, .applies = FXB_OUTPUT_SHEET,
     .def = "[\"json\"]", .doc = "The metadata files to write beside the sheet."},
    {ARRAY(pivot, FXB_OUTPUT_SHEET), .def_doc = "none", .min = -100, .max = 100,
     .doc = "The frames' origin in the metadata, as shares of their size from the top left."},
    {ARRAY(nine_slice, FXB_OUTPUT_SHEET), .def_doc = "none", .min = 0, .max = FXB_MAX_SIDE,
     .doc = "Borders that do not stretch: left, top, right, bottom, in the document's pixels."},
    {FXB_CHOICES_FIELD(struct fxb_output, maps, FXB_MAP_NAMES), .flag = true, .applies = FILES,
     .def = "[]",
     .doc = "Further files in the colour's layout, by which an engine lights it or blends its "
            "frames."},
    {FIELD(map_scale, FILES), .def = "1", .min = 0.0625, .max = 1,
     .doc = "The maps' size, as a share of the colour's."},
    {FIELD(motion_scale, FILES), .def_doc = "the longest vector on a sheet, else 0.25", .min = 1e-4,
     .max = 1,
     .doc = "The movement in one frame, as a share of the cell, that the motion map's ends stand "
            "for."},
    {CHOICE(normal_map, normal_maps, FILES), .def = "false",
     .doc = "Write a map of normals: the layers' own, or from alpha or luminance as height."},
    {FIELD(normal_strength, FILES), .def = "1", .min = -100, .max = 100,
     .doc = "Scales the slopes of a normal map made from height; below 0 turns bumps into dents."},
    {CHOICE(normal_green, greens, FILES), .def = "up",
     .doc = "Where a normal map's green points: up for Unity, Godot and glTF, down for Unreal."},
    {CHOICE(dds_format, fxb_dds_format_names, FXB_OUTPUT_DDS), .def = "bc3",
     .doc = "Block compression with 1-bit, 4-bit or smooth alpha; uncompressed grey or RGBA; or "
            "block compression of grey, or of red and green."},
    {CHOICE(astc_block, astc_blocks, FXB_OUTPUT_KTX), .def = "4x4",
     .doc = "The pixels in each block of 16 bytes: larger blocks give smaller, softer pictures."},
    {FIELD(mipmaps, FXB_OUTPUT_DDS | FXB_OUTPUT_KTX), .def = "false",
     .doc = "Store every smaller level too, down to one pixel."},

    {FIELD(crf, FXB_OUTPUT_VIDEO), .def_doc = "set by the codec", .min = 0, .max = 63,
     .doc = "Constant quality: lower is better and larger."},
    {FIELD(codec, FXB_OUTPUT_VIDEO), .def_doc = "set by the file type",
     .doc = "h264 or hevc in .mp4; vp9 or vp8 in .webm; prores, h264 or hevc in .mov; theora in "
            ".ogv."},
    {FIELD(codec_preset, FXB_OUTPUT_VIDEO), .def_doc = "set by the codec",
     .doc = "The encoder's speed preset: slower ones give smaller files."},
    {0},
};

static const struct file_type {
    const char *extension;
    enum fxb_output_kind kind;
    unsigned traits;
} file_types[] = {
    {".png", FXB_OUTPUT_SHEET, FXB_OUTPUT_COMPRESSED | FXB_OUTPUT_PNG},
    {".exr", FXB_OUTPUT_SHEET, FXB_OUTPUT_EXR},
    {".webp", FXB_OUTPUT_SHEET, FXB_OUTPUT_COMPRESSED | FXB_OUTPUT_WEBP},
    {".tga", FXB_OUTPUT_SHEET, 0},
    {".dds", FXB_OUTPUT_SHEET, FXB_OUTPUT_DDS},
    {".ktx", FXB_OUTPUT_SHEET, FXB_OUTPUT_KTX},
    {".mp4", FXB_OUTPUT_VIDEO, 0},
    {".webm", FXB_OUTPUT_VIDEO, 0},
    {".mov", FXB_OUTPUT_VIDEO, 0},
    {".ogv", FXB_OUTPUT_VIDEO, 0},
    {".gif", FXB_OUTPUT_ANIMATION, 0},
    {".apng", FXB_OUTPUT_ANIMATION, FXB_OUTPUT_COMPRESSED},
};

void fxb_output_describe_applies(unsigned applies, struct fxb_buffer *text)
{
    static const char *const names[] = {"sequences",
                                        "stills",
                                        "raw frames",
                                        "sheets",
                                        "videos",
                                        "animations",
                                        "PNG and WebP files",
                                        "WebP sheets and animations",
                                        "DDS files",
                                        "grid sheets",
                                        "images with straight alpha",
                                        "PNG files",
                                        "EXR files",
                                        "KTX files"};
    if (applies == ALL) {
        fxb_buffer_text(text, "all outputs");
        return;
    }
    for (size_t i = 0; i < FXB_COUNT(names); i++) {
        const unsigned rest = applies >> (i + 1);
        const char *separator = rest & (rest - 1) ? ", " : " and ";
        if (applies >> i & 1)
            fxb_buffer_printf(text, "%s%s", names[i], rest ? separator : "");
    }
}

static const struct file_type *type_by_extension(const char *path)
{
    for (size_t i = 0; i < FXB_COUNT(file_types); i++)
        if (fxb_path_ends_with(path, file_types[i].extension))
            return &file_types[i];
    return NULL;
}

bool fxb_has_output_extension(const char *path)
{
    return type_by_extension(path);
}

static bool find_type(const struct fxb_json *path, struct file_type *out, struct fxb_error *err)
{
    struct fxb_number_slot slot;
    const bool is_numbered = fxb_number_slot_find(path->string, &slot);
    if (strcmp(path->string, "-") == 0) {
        *out = (struct file_type){.kind = FXB_OUTPUT_RAW};
        return true;
    }
    const bool is_folder = !is_numbered && fxb_path_ends_with(path->string, "/");
    const struct file_type *type = is_folder ? file_types : type_by_extension(path->string);
    if (is_numbered && (!type || type->kind != FXB_OUTPUT_SHEET))
        return fxb_json_reject(
            err, path,
            "\"%s\" has a frame number, so it must end in .png, .exr, .webp, .tga, .dds or .ktx",
            path->string);
    if (is_numbered || is_folder) {
        *out = (struct file_type){.kind = FXB_OUTPUT_SEQUENCE,
                                  .traits = type->traits & ~(unsigned)FXB_OUTPUT_WEBP};
        return true;
    }
    if (type) {
        *out = *type;
        return true;
    }
    struct fxb_buffer known = {0};
    for (size_t i = 0; i < FXB_COUNT(file_types); i++)
        fxb_buffer_printf(&known, "%s, ", file_types[i].extension);
    fxb_json_error(err, path, false, "cannot tell what kind of output \"%s\" is", path->string);
    fxb_error_hint(err, "end it in %sor in / for a folder of frames", known.data);
    fxb_buffer_free(&known);
    return false;
}

static bool make_still(const struct fxb_json *path, struct file_type *type, struct fxb_error *err)
{
    if (type->kind == FXB_OUTPUT_SHEET) {
        type->kind = FXB_OUTPUT_STILL;
        type->traits &= ~(unsigned)FXB_OUTPUT_WEBP;
    } else if (type->kind != FXB_OUTPUT_RAW) {
        fxb_json_error(err, path, false, "--at gives one picture, and \"%s\" holds many",
                       path->string);
        return fxb_hint(err, "name a file such as still.png");
    }
    return true;
}

static enum fxb_output_kind kind_of(const struct file_type *type, const struct fxb_output *output)
{
    return output->animated && type->traits & FXB_OUTPUT_WEBP ? FXB_OUTPUT_ANIMATION : type->kind;
}

static bool fits(const struct fxb_field *field, const struct file_type *type,
                 const struct fxb_output *output)
{
    unsigned bits = kind_of(type, output) | type->traits;
    if (bits & FXB_OUTPUT_SHEET && output->layout == FXB_LAYOUT_GRID)
        bits |= FXB_OUTPUT_GRID;
    if (bits & IMAGES && output->alpha == FXB_ALPHA_STRAIGHT && !output->channels &&
        !(bits & FXB_OUTPUT_EXR))
        bits |= FXB_OUTPUT_STRAIGHT;
    return (field->applies & bits) != 0;
}

static bool has_key(const struct fxb_json *object, const char *key)
{
    const struct fxb_json *json = fxb_json_get(object, key);
    return json && json->type != FXB_JSON_NULL;
}

static bool check_keys_fit(const struct fxb_json *object, const struct file_type *type,
                           const struct fxb_output *output, struct fxb_error *err)
{
    for (const struct fxb_field *field = fxb_output_fields; field->key; field++) {
        if (!has_key(object, field->key) || fits(field, type, output))
            continue;
        struct fxb_buffer owners = {0};
        fxb_output_describe_applies(field->applies, &owners);
        fxb_json_error(err, fxb_json_get(object, field->key), true,
                       "\"%s\" is only for %s, so it does not fit \"%s\"", field->key, owners.data,
                       output->path);
        fxb_buffer_free(&owners);
        return false;
    }
    return true;
}

static void resolve_format(const struct file_type *type, struct fxb_output *output)
{
    const bool is_exr = type->traits & FXB_OUTPUT_EXR;
    output->type = is_exr         ? FXB_CHANNEL_HALF
                   : output->bits ? FXB_CHANNEL_UINT16
                                  : FXB_CHANNEL_UINT8;
    output->bits = output->type == FXB_CHANNEL_UINT8 ? 8 : 16;
    output->astc_block = (int)strtoll(astc_blocks[output->astc_block], NULL, 10);
    output->is_linear = is_exr && !output->channels && output->alpha != FXB_ALPHA_RAW;
    if (output->is_linear)
        output->alpha = FXB_ALPHA_PREMULTIPLIED;
}

static bool resolve_maps(struct fxb_arena *arena, const struct fxb_json *object,
                         struct fxb_output *output, struct fxb_error *err)
{
    /* The names start at the first map, and the planes one earlier, at the colour. */
    output->maps = fxb_planes_listed(output->maps << 1);
    if (output->normal_map != FXB_NORMALS_OFF)
        output->maps |= 1U << FXB_PLANE_NORMAL;
    output->pictures = output->maps | 1U << FXB_PLANE_COLOR;
    output->has_motion_scale = has_key(object, "motion_scale");
    if (!output->has_motion_scale)
        output->motion_scale = FXB_MOST_MOTION;
    if (output->channels && !fxb_channels_parse(arena, output, err))
        return false;
    if (fxb_plane_is_in(FXB_PLANE_SIX_WAY_B, output->pictures))
        output->pictures |= 1U << FXB_PLANE_EMISSIVE;
    return true;
}

static void resolve_defaults(const struct fxb_json *object, struct fxb_output *output)
{
    const bool is_sheet = output->kind == FXB_OUTPUT_SHEET;
    const bool is_packed = is_sheet && output->layout == FXB_LAYOUT_PACKED;
    if (output->alpha != FXB_ALPHA_STRAIGHT || output->channels)
        output->bleed = 0;
    else if (is_sheet && !has_key(object, "bleed"))
        output->bleed = 4;
    if (output->kind != FXB_OUTPUT_SEQUENCE && !has_key(object, "compression"))
        output->compression = FXB_COMPRESSION_BALANCED;
    if (is_packed && !has_key(object, "padding"))
        output->padding = 2;
    if (is_packed && !has_key(object, "extrude"))
        output->extrude = 1;
    if (output->grid[0] && !has_key(object, "max_size"))
        output->max_size = FXB_MAX_SIDE;
    output->has_pivot = has_key(object, "pivot");
    output->has_nine_slice = has_key(object, "nine_slice");
    output->has_crf = has_key(object, "crf");
}

/* A grid says both how many frames and how many columns. A flag wins over the output's key. */
static bool settle_grid(const struct fxb_json *object, struct fxb_output *output,
                        struct fxb_error *err)
{
    const struct {
        const char *key;
        int *member, implied;
    } keys[] = {{"frames", &output->frames, output->grid[0] * output->grid[1]},
                {"columns", &output->columns, output->grid[0]}};
    const struct fxb_json *grid = fxb_json_get(object, "grid");
    for (size_t i = 0; i < FXB_COUNT(keys); i++) {
        const struct fxb_json *json = fxb_json_get(object, keys[i].key);
        const bool is_outranked = json && grid->source->is_argument && !json->source->is_argument;
        if (*keys[i].member && *keys[i].member != keys[i].implied && !is_outranked)
            return fxb_json_reject(err, json, "a grid of %dx%d has %d %s, not %d", output->grid[0],
                                   output->grid[1], keys[i].implied, keys[i].key, *keys[i].member);
        *keys[i].member = keys[i].implied;
    }
    return true;
}

bool fxb_output_parse(struct fxb_arena *arena, const struct fxb_json *object,
                      const struct fxb_json *flags, bool is_still, struct fxb_output *out,
                      uint64_t *flags_used, struct fxb_error *err)
{
    struct fxb_output output = {0};
    struct file_type type;
    if (!fxb_fields_parse(fxb_output_fields, object, &output, err))
        return false;
    const struct fxb_json *path = fxb_json_get(object, "path");
    path = fxb_json_new_string(arena, fxb_json_slashed(arena, path), path);
    /* The keys are judged as they were written, so that a flag cannot make them wrong. */
    if (!find_type(path, &type, err) || (is_still && !make_still(path, &type, err)) ||
        !check_keys_fit(object, &type, &output, err))
        return false;

    for (const struct fxb_field *field = fxb_output_fields; flags && field->key; field++) {
        for (int i = 0; i < flags->count; i++) {
            if (strcmp(flags->items[i]->key, field->key) != 0 || !fits(field, &type, &output))
                continue;
            object = fxb_json_with(arena, object, field->key, flags->items[i]);
            if (!fxb_fields_parse(fxb_output_fields, object, &output, err))
                return false;
            *flags_used |= UINT64_C(1) << i;
        }
    }
    output.kind = kind_of(&type, &output);
    output.path = path->string;
    resolve_format(&type, &output);
    resolve_defaults(object, &output);
    *out = output;
    if (output.colors && output.bits > 8)
        return fxb_json_reject(err, fxb_json_get(object, "colors"),
                               "a palette has 8 bits a channel, not 16");
    return resolve_maps(arena, object, out, err) &&
           (!output.grid[0] || settle_grid(object, out, err));
}

struct fxb_picture_options fxb_output_picture_options(const struct fxb_output *output,
                                                      const char *path)
{
    /* A file of two channels would be read as grey and alpha. */
    const int channels = output->source_count == 2 ? 3 : output->source_count;
    return (struct fxb_picture_options){.path = path,
                                        .alpha = output->alpha,
                                        .compression = output->compression,
                                        .dds_format = output->dds_format,
                                        .astc_block = output->astc_block,
                                        .colors = output->colors,
                                        .mipmaps = output->mipmaps,
                                        .channels = channels,
                                        .is_data = output->alpha == FXB_ALPHA_RAW};
}

bool fxb_output_needs_grid(const struct fxb_output *output)
{
    return output->columns || output->crop || fxb_output_has_meta(output, FXB_META_CSS);
}

int fxb_output_block(const struct fxb_output *output)
{
    if (output->block)
        return output->block;
    if (fxb_path_ends_with(output->path, ".ktx"))
        return output->astc_block;
    const bool is_compressed =
        output->dds_format != FXB_DDS_GREY && output->dds_format != FXB_DDS_RGBA;
    return is_compressed && fxb_path_ends_with(output->path, ".dds") ? FXB_BLOCK_SIDE : 1;
}
