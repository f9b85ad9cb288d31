/* Android's and libGDX's nine-patches. Black pixels in a frame one pixel wide mark, at the top and
 * left, what stretches, and at the bottom and right, where content goes. */
#include "base/path.h"
#include "commands/pack/image_sequence.h"
#include "image/convert.h"
#include "image/picture.h"

#include <stdlib.h>
#include <string.h>

/* Sets what lies before the first mark and after the last, along one side. False if it has none. */
static bool find_marks(const struct fxb_picture *picture, int axis, bool is_far, int sides[4])
{
    const int length = (axis ? picture->height : picture->width) - 2,
              edge = is_far ? (axis ? picture->width : picture->height) - 1 : 0;
    bool is_found = false;
    for (int i = 0; i < length; i++) {
        const uint8_t *pixel = fxb_picture_at(picture, axis ? edge : i + 1, axis ? i + 1 : edge);
        if (pixel[3] < 128 || (pixel[0] | pixel[1] | pixel[2]) >= 64)
            continue;
        sides[axis] = is_found ? sides[axis] : i;
        sides[2 + axis] = length - 1 - i;
        is_found = true;
    }
    return is_found;
}

bool fxb_nine_patch_read(struct fxb_arena *arena, struct fxb_image_sequence *sequence,
                         struct fxb_error *err)
{
    const char *path = sequence->files->path;
    struct fxb_clip_info *info = &sequence->info;
    struct fxb_image image;
    if (!info->is_lone_image || !fxb_path_ends_with(path, ".9.png"))
        return true;
    if (info->width < 3 || info->height < 3)
        return fxb_reject(err, path, "a nine-patch needs 3x3 pixels at least, with its guides");
    if (!fxb_picture_read(path, &image, err))
        return false;
    fxb_image_narrow(&image);
    const struct fxb_picture picture =
        fxb_picture_of(image.pixels, image.width, image.height, image.type);
    struct fxb_nine_patch *patch = FXB_NEW(arena, struct fxb_nine_patch, 1);
    for (int axis = 0; axis < 2; axis++)
        find_marks(&picture, axis, false, patch->borders);
    memcpy(patch->padding, patch->borders, sizeof patch->padding);
    for (int axis = 0; axis < 2; axis++)
        patch->has_padding |= find_marks(&picture, axis, true, patch->padding);
    free((void *)image.pixels);
    info->name = fxb_arena_copy(arena, info->name, strlen(info->name) - strlen(".9"));
    info->width -= 2;
    info->height -= 2;
    info->patch = patch;
    return true;
}

void fxb_nine_patch_crop(struct fxb_image *image)
{
    const struct fxb_picture whole =
        fxb_picture_of(image->pixels, image->width, image->height, image->type);
    if (image->width < 3 || image->height < 3)
        return;
    image->width -= 2;
    image->height -= 2;
    const struct fxb_picture inner =
        fxb_picture_of(image->pixels, image->width, image->height, image->type);
    for (int y = 0; y < inner.height; y++)
        memmove((void *)fxb_picture_at(&inner, 0, y), fxb_picture_at(&whole, 1, y + 1),
                inner.stride);
}
