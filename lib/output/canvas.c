#include "output/canvas.h"

#include "output/content.h"

#include <string.h>

struct fxb_picture fxb_canvas(const struct fxb_clip_info *clip, const struct fxb_frame *frame,
                              int bleed, struct fxb_buffer *copy)
{
    const struct fxb_picture colors = fxb_picture_of(frame->planes[FXB_PLANE_COLOR], frame->width,
                                                     frame->height, FXB_CHANNEL_UINT8);
    if (frame->width == clip->width && frame->height == clip->height && bleed == 0)
        return colors;
    struct fxb_picture picture = fxb_picture_of(NULL, clip->width, clip->height, colors.type);
    const size_t size = fxb_picture_bytes(&picture);
    picture.pixels = memset(fxb_buffer_resize(copy, size), 0, size);
    fxb_picture_paste(&colors, &picture, 0, 0);
    fxb_bleed_picture(&picture, bleed);
    return picture;
}
