/* Image files. Where the old pixels differ from the new by rounding, the old file must be exactly
 * what the output's keys make of the old pixels. */
#include "commands/check/compare.h"

#include "base/limits.h"
#include "output/maps/map.h"

#include <stdlib.h>
#include <string.h>

enum { OLD, NEW };

static bool compare_formats(struct fxb_comparison *comparison, const char *path,
                            const struct fxb_bytes files[2])
{
    struct fxb_buffer names[2] = {{0}};
    for (int i = OLD; i <= NEW; i++)
        fxb_picture_describe(files[i], &names[i]);
    const bool agree = strcmp(names[OLD].data, names[NEW].data) == 0;
    if (!agree)
        fxb_comparison_note(comparison, path, "the format differs: it is %s, and would be %s",
                            names[OLD].data, names[NEW].data);
    for (int i = OLD; i <= NEW; i++)
        fxb_buffer_free(&names[i]);
    return agree;
}

static void map_files(const struct fxb_staged_file *file, struct fxb_bytes files[2])
{
    files[OLD] = fxb_file_map(file->path);
    files[NEW] = fxb_file_map(file->staged_path);
}

static void unmap_files(const struct fxb_bytes files[2])
{
    for (int i = OLD; i <= NEW; i++)
        fxb_file_unmap(files[i]);
}

bool fxb_compare_headers(struct fxb_comparison *comparison, const struct fxb_staged_file *file)
{
    struct fxb_bytes files[2];
    struct fxb_provenance records[2];
    map_files(file, files);
    for (int i = OLD; i <= NEW; i++)
        fxb_provenance_find(files[i], &records[i]);
    /* The smallest format depends on the pixels. A file that is no image is noted when it is read.
     */
    const bool is_fixed = comparison->sink->output.compression != FXB_COMPRESSION_SMALL;
    const bool agree =
        (!is_fixed || !files[OLD].size || compare_formats(comparison, file->path, files)) &&
        fxb_compare_records(comparison, file->path,
                            fxb_provenance_is_intact(files[OLD]) ? &records[OLD] : NULL,
                            &records[NEW]);
    unmap_files(files);
    return agree;
}

/* The caller frees the pixels of both, after a failure too. */
static bool decode_pair(struct fxb_comparison *comparison, const char *path,
                        const struct fxb_bytes files[2], int level, struct fxb_picture pair[2])
{
    struct fxb_image images[2] = {{0}};
    struct fxb_error err;
    if (!files[OLD].size || files[OLD].size > FXB_MAX_ASSET_BYTES)
        fxb_comparison_note(comparison, path, "cannot read: it is empty, too large or not allowed");
    else if (!fxb_picture_decode(path, files[OLD], level, &images[OLD], &err))
        fxb_comparison_note(comparison, path, "%s", err.message);
    else if (!fxb_picture_decode(path, files[NEW], level, &images[NEW], &err))
        fxb_comparison_fail(comparison, &err);
    for (int i = OLD; i <= NEW; i++)
        pair[i] =
            fxb_picture_of(images[i].pixels, images[i].width, images[i].height, images[i].type);
    return pair[NEW].pixels != NULL;
}

static void free_pair(const struct fxb_picture pair[2])
{
    for (int i = OLD; i <= NEW; i++)
        free((void *)pair[i].pixels);
}

static void compare_levels(struct fxb_comparison *comparison, const char *path,
                           const struct fxb_bytes files[2], int first)
{
    bool agree = true;
    for (int level = first; agree && level < fxb_picture_levels(files[NEW]); level++) {
        struct fxb_picture pair[2];
        const char *name = level ? fxb_format(comparison->load.arena, "mip level %d", level) : NULL;
        agree = decode_pair(comparison, path, files, level, pair) &&
                fxb_compare_exactly(comparison, path, name, pair);
        free_pair(pair);
    }
    if (agree)
        compare_formats(comparison, path, files);
}

void fxb_compare_page(struct fxb_comparison *comparison, const struct fxb_staged_file *file)
{
    struct fxb_bytes files[2];
    map_files(file, files);
    compare_levels(comparison, file->path, files, 0);
    unmap_files(files);
}

/* Gives the new picture the old one's visible pixels, and bleeds it again. */
static void adopt_visible(const struct fxb_output *output, const struct fxb_picture pair[2])
{
    uint8_t *new = (uint8_t *)pair[NEW].pixels;
    static const uint8_t clear[2];
    const size_t size = fxb_pixel_bytes(pair->type), alpha = size / 4 * 3;
    for (size_t at = 0; at < fxb_picture_bytes(pair); at += size) {
        const uint8_t *old = pair[OLD].pixels + at;
        const bool shows = memcmp(old + alpha, clear, size / 4) != 0;
        if (output->bleed && !shows)
            memset(new + at, 0, size);
        else if (shows || memcmp(new + at + alpha, clear, size / 4) != 0 ||
                 output->alpha != FXB_ALPHA_STRAIGHT)
            memcpy(new + at, old, size);
    }
    fxb_bleed_picture(&pair[NEW], output->bleed);
}

/* The two pictures are the same by now, so only the format and the smaller levels are left. */
static void compare_encoded(struct fxb_comparison *comparison, const char *path,
                            struct fxb_bytes old, const struct fxb_picture *picture)
{
    const struct fxb_picture_options options =
        fxb_output_picture_options(&comparison->stored, path);
    struct fxb_buffer new = {0};
    struct fxb_error err;
    if (!options.mipmaps && options.compression != FXB_COMPRESSION_SMALL)
        return;
    if (fxb_picture_encode(picture, &options, NULL, &new, &err))
        compare_levels(comparison, path, (struct fxb_bytes[]){old, {new.data, new.size}}, 1);
    else
        fxb_comparison_fail(comparison, &err);
    fxb_buffer_free(&new);
}

/* All that follows from the visible pixels, once those have passed. */
static void compare_rest(struct fxb_comparison *comparison, const char *path,
                         const struct fxb_bytes files[2], const struct fxb_picture pair[2])
{
    if (fxb_comparison_trusts_record(comparison))
        return;
    const bool is_redone =
        comparison->has_drift && !comparison->is_lossy && pair[OLD].type == pair[NEW].type;
    if (is_redone)
        adopt_visible(&comparison->stored, pair);
    if (!fxb_compare_exactly(comparison, path, NULL, pair))
        return;
    if (is_redone)
        compare_encoded(comparison, path, files[OLD], &pair[NEW]);
    else
        compare_levels(comparison, path, files, 1);
}

void fxb_compare_image(struct fxb_comparison *comparison, const struct fxb_staged_file *file)
{
    struct fxb_bytes files[2];
    struct fxb_picture pair[2];
    if (!fxb_compare_headers(comparison, file))
        return;
    map_files(file, files);
    if (decode_pair(comparison, file->path, files, 0, pair)) {
        fxb_compare_pictures(comparison, file->path, NULL, pair);
        fxb_comparison_settle(comparison);
        if (!comparison->findings.size)
            compare_rest(comparison, file->path, files, pair);
    }
    free_pair(pair);
    unmap_files(files);
}

void fxb_compare_map(struct fxb_comparison *comparison, const struct fxb_staged_file *file,
                     const char *color_path)
{
    struct fxb_image color = {0}, map;
    struct fxb_picture weights = {0};
    struct fxb_error noted_already;
    if (fxb_picture_read(color_path, &color, &noted_already) &&
        fxb_picture_measure(file->staged_path, &map, &noted_already)) {
        const struct fxb_picture whole =
            fxb_picture_of(color.pixels, color.width, color.height, color.type);
        weights = fxb_picture_resize(&whole, map.width, map.height);
        comparison->weights = &weights;
    }
    fxb_compare_image(comparison, file);
    comparison->weights = NULL;
    free((void *)color.pixels);
    free((void *)weights.pixels);
}

/* Slopes and the like magnify a device's rounding, so it is derived anew from the old colour. */
void fxb_compare_derived_map(struct fxb_comparison *comparison, const struct fxb_staged_file *file,
                             enum fxb_plane plane, const char *color_path)
{
    struct fxb_image color;
    struct fxb_error noted_already;
    if (!fxb_compare_headers(comparison, file) ||
        !fxb_picture_read(color_path, &color, &noted_already))
        return;
    struct fxb_bytes files[2];
    struct fxb_picture pair[2];
    map_files(file, files);
    const struct fxb_sink *sink = comparison->sink;
    if (decode_pair(comparison, file->path, files, 0, pair) && color.type == sink->output.type) {
        const struct fxb_frame frame = {.width = color.width,
                                        .height = color.height,
                                        .planes[FXB_PLANE_COLOR] = color.pixels,
                                        .tiles = sink->clips->tiles};
        fxb_map_cut(plane, &sink->output, sink->clips->density, &frame, 0, 0, &pair[NEW]);
        if (fxb_compare_exactly(comparison, file->path, NULL, pair))
            compare_encoded(comparison, file->path, files[OLD], &pair[NEW]);
    }
    free_pair(pair);
    unmap_files(files);
    free((void *)color.pixels);
}
