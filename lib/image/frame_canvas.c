#include "image/frame_canvas.h"

#include "base/integer.h"

#include <string.h>

/* With NULL, it clears the part. */
static void copy_part(const struct fxb_image *image, struct fxb_frame_part part,
                      const uint8_t *from, uint8_t *to)
{
    const int width = MIN(part.width, image->width - part.x);
    for (int y = part.y; width > 0 && y < MIN(part.y + part.height, image->height); y++) {
        const size_t at = 4 * ((size_t)y * (size_t)image->width + (size_t)part.x);
        if (from)
            memcpy(to + at, from + at, 4 * (size_t)width);
        else
            memset(to + at, 0, 4 * (size_t)width);
    }
}

void fxb_frame_canvas_begin(struct fxb_frame_canvas *canvas, const struct fxb_image_reader *reader,
                            struct fxb_frame_part part)
{
    const size_t size = fxb_image_bytes(&reader->image);
    if (!canvas->pixels)
        canvas->pixels = FXB_NEW(reader->arena, uint8_t, size);
    else if (!reader->next)
        memset(canvas->pixels, 0, size);
    else if (canvas->part.disposal != FXB_DISPOSE_KEEP)
        copy_part(&reader->image, canvas->part,
                  canvas->part.disposal == FXB_DISPOSE_RESTORE ? canvas->saved : NULL,
                  canvas->pixels);
    canvas->part = part;
    if (part.disposal != FXB_DISPOSE_RESTORE)
        return;
    canvas->saved = canvas->saved ? canvas->saved : FXB_NEW(reader->arena, uint8_t, size);
    copy_part(&reader->image, part, canvas->pixels, canvas->saved);
}

static void blend_over(const uint8_t *top, uint8_t *under)
{
    const int own = 255 * top[3], rest = under[3] * (255 - top[3]), sum = own + rest;
    for (int c = 0; c < 3; c++)
        under[c] = (uint8_t)((top[c] * own + under[c] * rest + sum / 2) / sum);
    under[3] = (uint8_t)((sum + 127) / 255);
}

void fxb_frame_canvas_row(const struct fxb_frame_canvas *canvas,
                          const struct fxb_image_reader *reader, int y, const uint8_t *row)
{
    const struct fxb_frame_part *part = &canvas->part;
    const int width = MIN(part->width, reader->image.width - part->x);
    if (width <= 0 || part->y + y >= reader->image.height)
        return;
    uint8_t *to = canvas->pixels +
                  4 * ((size_t)(part->y + y) * (size_t)reader->image.width + (size_t)part->x);
    for (size_t at = 0; at < 4 * (size_t)width; at += 4) {
        if (!part->blends || row[at + 3] == 255)
            memcpy(to + at, row + at, 4);
        else if (row[at + 3])
            blend_over(row + at, to + at);
    }
}
