#include "output/sink.h"

#include "base/integer.h"
#include "base/path.h"
#include "output/lossy.h"
#include "output/maps/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const struct fxb_sink_class fxb_files_sink, fxb_raw_sink, fxb_sheet_sink, fxb_video_sink,
    fxb_gif_sink, fxb_apng_sink, fxb_animated_webp_sink;

/* The first row that fits is taken. */
static const struct {
    enum fxb_output_kind kind;
    const char *ending; /* of the path; NULL for any */
    const struct fxb_sink_class *class;
} sinks[] = {
    {FXB_OUTPUT_SEQUENCE, NULL, &fxb_files_sink},
    {FXB_OUTPUT_STILL, NULL, &fxb_files_sink},
    {FXB_OUTPUT_RAW, NULL, &fxb_raw_sink},
    {FXB_OUTPUT_SHEET, NULL, &fxb_sheet_sink},
    {FXB_OUTPUT_VIDEO, NULL, &fxb_video_sink},
    {FXB_OUTPUT_ANIMATION, ".gif", &fxb_gif_sink},
    {FXB_OUTPUT_ANIMATION, ".apng", &fxb_apng_sink},
    {FXB_OUTPUT_ANIMATION, ".webp", &fxb_animated_webp_sink},
};

bool fxb_sink_open(struct fxb_sink *sink, struct fxb_error *err)
{
    for (int picture = 0; picture < FXB_PICTURE_COUNT; picture++)
        sink->formats[picture] =
            fxb_picture_format(&sink->output, picture, sink->stored >> picture & 1);
    for (size_t i = 0; i < FXB_COUNT(sinks); i++) {
        if (sinks[i].kind == sink->output.kind &&
            (!sinks[i].ending || fxb_path_ends_with(sink->output.path, sinks[i].ending))) {
            sink->class = sinks[i].class;
            return sink->class->open(sink, err) &&
                   (!fxb_sink_finds_motion(sink) || fxb_motion_attach(sink, err));
        }
    }
    return fxb_reject(err, sink->output.path, "cannot write this kind of output");
}

void fxb_sink_close(struct fxb_sink *sink)
{
    if (sink->class && sink->class->close)
        sink->class->close(sink);
    fxb_buffer_free(&sink->last_scratch);
    sink->class = NULL;
    sink->state = NULL;
}

bool fxb_sink_end_file(struct fxb_sink *sink, struct fxb_error *err)
{
    return fxb_transaction_end_file(sink->transaction, sink->output.path, err);
}

static bool gets_map(const struct fxb_sink *sink, const struct fxb_clip_info *clip,
                     enum fxb_plane plane)
{
    const enum fxb_normal_map normals = sink->output.normal_map;
    if (plane == FXB_PLANE_NORMAL &&
        (normals == FXB_NORMALS_ALPHA || normals == FXB_NORMALS_LUMINANCE))
        return false;
    return fxb_plane_is_in(plane, sink->output.pictures & clip->maps);
}

bool fxb_sink_gets(const struct fxb_sink *sink, const struct fxb_clip_info *clip, int picture)
{
    const unsigned used = sink->output.pictures;
    if (picture == FXB_PICTURE_COVER)
        return used & (1U << FXB_PLANE_SIX_WAY_A | 1U << FXB_PLANE_SIX_WAY_B |
                       1U << FXB_PLANE_DEPTH) ||
               gets_map(sink, clip, FXB_PLANE_NORMAL);
    return picture < FXB_PLANE_COUNT ? gets_map(sink, clip, (enum fxb_plane)picture)
                                     : used >> picture & 1;
}

struct fxb_plane_format fxb_sink_format(const struct fxb_sink *sink,
                                        const struct fxb_clip_info *clip, int picture)
{
    struct fxb_plane_format format = sink->formats[picture];
    format.layer =
        picture >= FXB_PICTURE_LAYERS ? clip->layers[picture - FXB_PICTURE_LAYERS] : NULL;
    return format;
}

static int scaled(int side, double scale, int block)
{
    return fxb_round_up(MAX((int)lround(side * scale), 1), block);
}

/* Data repeats its edge; colour is clear there. The caller frees the pixels. */
static struct fxb_picture padded(const struct fxb_picture *picture, int width, int height,
                                 const struct fxb_picture_options *options)
{
    struct fxb_picture whole = fxb_picture_of(NULL, width, height, picture->type);
    uint8_t *pixel = fxb_alloc(fxb_picture_bytes(&whole), 1);
    const size_t repeated = options->is_data ? 4 : options->alpha == FXB_ALPHA_STRAIGHT ? 3 : 0;
    whole.pixels = pixel;
    for (int y = 0; y < whole.height; y++)
        for (int x = 0; x < whole.width; x++, pixel += 4)
            memcpy(pixel,
                   fxb_picture_at(picture, MIN(x, picture->width - 1), MIN(y, picture->height - 1)),
                   x < picture->width && y < picture->height ? 4 : repeated);
    return whole;
}

/* Engines refuse a part of a block. A side that tiles is stretched, since padding would be a seam.
 */
static struct fxb_picture in_whole_blocks(const struct fxb_picture *picture, int block,
                                          unsigned tiles, const struct fxb_picture_options *options)
{
    const int width = fxb_round_up(picture->width, block),
              height = fxb_round_up(picture->height, block);
    if (width == picture->width && height == picture->height)
        return *picture;
    const struct fxb_picture copy = padded(picture, tiles & 1 ? picture->width : width,
                                           tiles & 2 ? picture->height : height, options);
    if (copy.width == width && copy.height == height)
        return copy;
    /* Stretching mixes neighbours, which must not be black. */
    if (options->alpha == FXB_ALPHA_STRAIGHT)
        fxb_bleed_picture(&copy, 1);
    const struct fxb_picture stretched = fxb_picture_resize(&copy, width, height);
    free((void *)copy.pixels);
    return stretched;
}

bool fxb_sink_encode(const struct fxb_sink *sink, enum fxb_plane plane,
                     const struct fxb_picture *picture, struct fxb_provenance record,
                     struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err)
{
    const struct fxb_output stored = fxb_plane_output(&sink->output, plane);
    const struct fxb_picture_options options = fxb_output_picture_options(&stored, stored.path);
    const int block = fxb_output_block(&stored);
    const bool shrinks = plane != FXB_PLANE_COLOR && stored.map_scale < 1;
    const struct fxb_picture whole =
        stored.kind == FXB_OUTPUT_SHEET
            ? *picture
            : in_whole_blocks(picture, block, sink->clips->tiles, &options);
    const struct fxb_picture sized =
        shrinks ? fxb_picture_resize(&whole, scaled(whole.width, stored.map_scale, block),
                                     scaled(whole.height, stored.map_scale, block))
                : whole;
    const bool ok = fxb_picture_encode(&sized, &options, pool, file, err);
    if (shrinks)
        free((void *)sized.pixels);
    if (whole.pixels != picture->pixels)
        free((void *)whole.pixels);
    record.alpha = options.is_data ? FXB_ALPHA_STRAIGHT : options.alpha;
    if (ok)
        fxb_picture_add_provenance(file, fxb_lossy_picture_record(sink, record));
    return ok;
}
