#include "output/plane.h"

#include "base/path.h"
#include "output/maps/derive.h"

#include <string.h>

const struct fxb_plane_class fxb_planes[FXB_PLANE_COUNT] = {
    [FXB_PLANE_COLOR] = {"color", "", .has_curve = true},
    [FXB_PLANE_NORMAL] = {"normal",
                          ".normal",
                          {0.5F, 0.5F, 1, 1},
                          .blocks = FXB_DDS_BC3,
                          .derive = fxb_derive_normals},
    [FXB_PLANE_MOTION] = {"motion", ".motion", {0.5F, 0.5F, 0, 1}, .blocks = FXB_DDS_BC5},
    [FXB_PLANE_SIX_WAY_A] = {"six-way-a", ".six-way-a", .has_curve = true, .blocks = FXB_DDS_BC3,
                             .derive = fxb_derive_six_way_a},
    [FXB_PLANE_SIX_WAY_B] = {"six-way-b", ".six-way-b", .has_curve = true, .blocks = FXB_DDS_BC3,
                             .measure = fxb_measure_six_way_b, .derive = fxb_derive_six_way_b},
    [FXB_PLANE_EMISSIVE] = {"emissive",
                            ".emissive",
                            {0, 0, 0, 1},
                            .has_curve = true,
                            .blocks = FXB_DDS_BC1,
                            .derive = fxb_derive_emissive},
    [FXB_PLANE_DEPTH] =
        {"depth", ".depth", {1, 1, 1, 1}, .blocks = FXB_DDS_BC4, .derive = fxb_derive_depth},
};

struct fxb_plane_format fxb_picture_format(const struct fxb_output *output, int picture,
                                           bool is_stored)
{
    const enum fxb_plane plane =
        picture < FXB_PLANE_COUNT ? (enum fxb_plane)picture : FXB_PLANE_COLOR;
    const bool is_linear = output->is_linear && fxb_planes[plane].has_curve;
    if (is_stored || picture == FXB_PLANE_COLOR)
        return (struct fxb_plane_format){
            plane, output->type, is_stored ? FXB_ALPHA_RAW : output->alpha, .is_linear = is_linear};
    if (fxb_plane_is_light(plane))
        return (struct fxb_plane_format){plane, output->type, FXB_ALPHA_PREMULTIPLIED,
                                         .is_linear = is_linear, .omits_background = true};
    /* Vectors are drawn at their widest scale, which is then narrowed. */
    const bool is_deep = output->type != FXB_CHANNEL_UINT8 || plane == FXB_PLANE_MOTION;
    return (struct fxb_plane_format){plane,
                                     .type = is_deep ? FXB_CHANNEL_UINT16 : FXB_CHANNEL_UINT8};
}

static enum fxb_dds_format dds_format_of(enum fxb_dds_format color, enum fxb_plane plane)
{
    if (color == FXB_DDS_GREY || color == FXB_DDS_RGBA)
        return FXB_DDS_RGBA;
    return plane == FXB_PLANE_NORMAL && color != FXB_DDS_BC4 ? color : fxb_planes[plane].blocks;
}

/* Maps and channels are data: nothing is multiplied, bled or dropped. */
struct fxb_output fxb_plane_output(const struct fxb_output *output, enum fxb_plane plane)
{
    struct fxb_output own = *output;
    if (plane != FXB_PLANE_COLOR || output->source_count) {
        own.alpha = FXB_ALPHA_RAW;
        own.bleed = 0;
    }
    if (plane != FXB_PLANE_COLOR) {
        own.source_count = own.colors = 0;
        own.dds_format = dds_format_of(output->dds_format, plane);
    }
    return own;
}

const char *fxb_plane_path(struct fxb_arena *arena, const char *path, enum fxb_plane plane)
{
    const char *extension = fxb_path_extension(path);
    return fxb_format(arena, "%.*s%s%s", (int)(extension - path), path, fxb_planes[plane].suffix,
                      extension);
}

struct fxb_picture fxb_frame_picture(const struct fxb_output *output, const struct fxb_frame *frame,
                                     int picture)
{
    return fxb_picture_of(frame->planes[picture], frame->width, frame->height,
                          fxb_picture_format(output, picture, frame->stored >> picture & 1).type);
}

void fxb_plane_fill(enum fxb_plane plane, const struct fxb_picture *picture)
{
    uint8_t *pixels = (uint8_t *)picture->pixels;
    const size_t size = fxb_picture_bytes(picture);
    if (size)
        fxb_channels_store(picture->type, fxb_planes[plane].fill, pixels, 4);
    for (size_t done = fxb_pixel_bytes(picture->type); done < size; done *= 2)
        memcpy(pixels + done, pixels, MIN(done, size - done));
}
