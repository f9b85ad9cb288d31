#include "commands/pack/read_batch.h"

#include "asset/image_store.h"
#include "image/blank.h"
#include "image/convert.h"
#include "image/picture.h"
#include "image/profile.h"

#include <stdlib.h>

/* Gives the image to the formats of its plane. */
static void take_image(const struct fxb_plane_formats *formats, enum fxb_plane plane,
                       struct fxb_image image, enum fxb_alpha alpha,
                       struct fxb_frame_planes *planes)
{
    bool is_taken = false;
    for (int i = 0; i < formats->count; i++) {
        const struct fxb_plane_format to = formats->items[i];
        if (to.plane != plane)
            continue;
        const bool is_data =
            plane == FXB_PLANE_COLOR ? to.alpha == FXB_ALPHA_RAW : !fxb_planes[plane].has_curve;
        const struct fxb_pixel_form from = {image.type, alpha,
                                            image.type == FXB_CHANNEL_HALF && !is_data};
        planes->pixels[i] = fxb_image_convert(
            &image, from, (struct fxb_pixel_form){to.type, to.alpha, to.is_linear});
        is_taken |= !planes->pixels[i];
        planes->pixels[i] = planes->pixels[i] ? planes->pixels[i] : image.pixels;
    }
    if (!is_taken)
        free((void *)image.pixels);
}

/* `index` counts from the first frame that is packed. */
static bool read_frame(const struct fxb_image_sequence *sequence, int index, struct fxb_image *out,
                       struct fxb_error *err)
{
    index += sequence->skipped;
    if (sequence->files->has_frames)
        return fxb_image_reader_read(sequence->book.cels[index].reader,
                                     sequence->book.cels[index].index, out, err);
    struct fxb_load load = {.arena = fxb_arena_create()};
    const struct fxb_source *file;
    const bool ok = fxb_image_read(&load, sequence->files[index].path, &file, err) &&
                    fxb_image_decode(file->path, fxb_source_bytes(file), out, err);
    fxb_arena_free(load.arena);
    if (ok && sequence->info.patch)
        fxb_nine_patch_crop(out);
    return ok;
}

static enum fxb_alpha alpha_of(const struct fxb_image_sequence *sequence,
                               const struct fxb_image *image)
{
    return image->is_premultiplied ? FXB_ALPHA_PREMULTIPLIED : sequence->alpha;
}

/* Moves `at` by `step` until it shows something, or reaches `end`. */
static bool skip_blank(const struct fxb_image_sequence *sequence, int *at, int step, int end,
                       struct fxb_error *err)
{
    for (bool is_blank = true; is_blank && *at != end; *at += is_blank ? step : 0) {
        struct fxb_image image;
        if (!read_frame(sequence, *at, &image, err))
            return false;
        fxb_image_narrow(&image);
        is_blank = fxb_pixels_are_blank(image.pixels, (size_t)image.width * (size_t)image.height,
                                        alpha_of(sequence, &image));
        free((void *)image.pixels);
    }
    return true;
}

bool fxb_pack_trim_blank(struct fxb_image_sequence *sequence, struct fxb_error *err)
{
    struct fxb_clip_info *info = &sequence->info;
    int first = 0, last = info->count - 1;
    struct fxb_arena *arena = fxb_arena_create();
    const bool ok = fxb_animated_file_open(arena, sequence, err) &&
                    skip_blank(sequence, &first, 1, info->count, err) &&
                    (first > last || skip_blank(sequence, &last, -1, first, err));
    fxb_arena_free(arena);
    if (ok && first <= last) {
        sequence->skipped = first;
        info->starts = info->starts ? info->starts + first : NULL;
        info->count = last - first + 1;
        info->total = info->first + info->count;
    }
    return ok;
}

static bool read_color(const struct fxb_image_sequence *sequence, int index,
                       const struct fxb_plane_formats *formats, struct fxb_frame_planes *planes,
                       struct fxb_error *err)
{
    struct fxb_image image;
    if (!read_frame(sequence, index, &image, err))
        return false;
    if (formats->items->alpha != FXB_ALPHA_RAW)
        fxb_image_apply_profile(&image);
    *planes = (struct fxb_frame_planes){.width = image.width, .height = image.height};
    take_image(formats, FXB_PLANE_COLOR, image, alpha_of(sequence, &image), planes);
    return (image.width <= sequence->info.width && image.height <= sequence->info.height) ||
           fxb_reject(
               err,
               sequence->files[sequence->files->has_frames ? 0 : sequence->skipped + index].path,
               "the file changed while it was being packed");
}

static bool read_map(const char *color_path, enum fxb_plane plane,
                     const struct fxb_plane_formats *formats, struct fxb_frame_planes *planes,
                     struct fxb_error *err)
{
    struct fxb_arena *arena = fxb_arena_create();
    const char *path = fxb_plane_path(arena, color_path, plane);
    struct fxb_image image;
    bool ok = fxb_picture_read(path, &image, err);
    if (ok)
        take_image(formats, plane, image, FXB_ALPHA_STRAIGHT, planes);
    ok = ok && ((image.width == planes->width && image.height == planes->height) ||
                fxb_reject(err, path, "this map is %dx%d, and its frame is %dx%d", image.width,
                           image.height, planes->width, planes->height) ||
                fxb_hint(err, "bake the frames without map_scale, and give that to pack"));
    fxb_arena_free(arena);
    return ok;
}

bool fxb_pack_read_batch(struct fxb_batch *batch, struct fxb_error *err)
{
    const struct fxb_image_sequence *sequence = batch->context;
    const int first = batch->number - sequence->info.first;
    const struct fxb_plane_formats *formats = &batch->formats;
    for (int i = 0; i < batch->count; i++) {
        struct fxb_frame_planes *planes = &batch->frames[i];
        if (!read_color(sequence, first + i, formats, planes, err))
            return false;
        for (int j = 0; j < formats->count; j++)
            if (!planes->pixels[j] && !read_map(sequence->files[sequence->skipped + first + i].path,
                                                formats->items[j].plane, formats, planes, err))
                return false;
    }
    return true;
}

void fxb_pack_release_batch(struct fxb_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const uint8_t *const *pixels = batch->frames[i].pixels;
        for (int j = 0; j < batch->formats.count; j++) {
            /* Several formats may share the file's own. */
            int first = 0;
            while (pixels[first] != pixels[j])
                first++;
            if (first == j)
                free((void *)pixels[j]);
        }
    }
}
