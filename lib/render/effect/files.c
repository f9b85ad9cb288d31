/* From a file's pixels to a texture in the cache. */
#include "base/integer.h"
#include "image/channels.h"
#include "image/convert.h"
#include "image/profile.h"
#include "image/svg/svg.h"
#include "render/effect/bind.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_DRAWING = 8192 };

struct conversion {
    enum fxb_encoding from, to;
    bool flip;
    bool is_mask; /* if it is opaque, its luminance becomes its alpha */
    bool is_data; /* no profile or curve may change it */
    int frames;   /* of the animation that it belongs to, if any */
    bool is_cut;  /* it is made for the frame, so no limit has counted it */
};

/* A longer animation would only push all else out of the cache before it came round again. */
#define LASTING_ANIMATION_BYTES ((size_t)64 << 20)

static bool ends_linear(const struct fxb_layer_context *context, struct conversion conversion)
{
    return context->frame->look.is_linear && conversion.to == FXB_ENCODING_WORKING;
}

static uint64_t texture_key(const struct fxb_layer_context *context, uint64_t hash,
                            struct conversion conversion)
{
    const int form[] = {(int)conversion.from,
                        (int)conversion.to,
                        conversion.flip,
                        conversion.is_mask,
                        conversion.is_data,
                        ends_linear(context, conversion),
                        context->frame->look.is_unclamped};
    return fxb_hash(form, sizeof form, hash);
}

static void luminance_to_alpha(void *pixels, size_t count, bool are_floats)
{
    for (float *pixel = pixels; are_floats && count--; pixel += 4) {
        pixel[3] = fminf(fxb_luma(pixel), 1);
        pixel[0] = pixel[1] = pixel[2] = 1;
    }
    for (uint8_t *pixel = pixels; !are_floats && count--; pixel += 4) {
        pixel[3] = (uint8_t)((2126 * pixel[0] + 7152 * pixel[1] + 722 * pixel[2] + 5000) / 10000);
        memset(pixel, 255, 3);
    }
}

/* Bytes, or floats for a deeper image. The arena owns any copy. */
static const void *texels_of(struct fxb_arena *arena, struct fxb_image image, bool is_data,
                             bool masks_by_luminance)
{
    const bool has_profile = image.profile.size && !is_data;
    if (has_profile || masks_by_luminance)
        image.pixels = (uint8_t *)fxb_arena_copy(arena, image.pixels, fxb_image_bytes(&image));
    if (has_profile)
        fxb_image_apply_profile(&image);
    void *texels = (void *)image.pixels;
    if (image.type != FXB_CHANNEL_UINT8) {
        texels = fxb_image_floats(&image, !is_data);
        fxb_arena_defer(arena, free, texels);
    }
    if (masks_by_luminance)
        luminance_to_alpha(texels, (size_t)image.width * (size_t)image.height,
                           image.type != FXB_CHANNEL_UINT8);
    return texels;
}

static bool make_texture(const struct fxb_layer_context *context, const struct fxb_image *image,
                         uint64_t key, struct conversion conversion, struct fxb_texture **out,
                         struct fxb_error *err)
{
    struct fxb_device *device = context->frame->player->device;
    const bool is_linear = ends_linear(context, conversion);
    if (MAX(image->width, image->height) > fxb_device_describe(device)->max_side)
        return fxb_json_reject(err, context->layer->json,
                               "an image of %dx%d is past the device's limit of %d pixels a side",
                               image->width, image->height, fxb_device_describe(device)->max_side);
    const bool is_deep = image->type != FXB_CHANNEL_UINT8,
               by_luminance = conversion.is_mask && !fxb_image_alphas(image);
    struct fxb_texture *texture = fxb_texture_take(
        device, image->width, image->height, is_deep ? FXB_PRECISION_FLOAT : FXB_PRECISION_BYTE);
    fxb_texture_upload(texture,
                       texels_of(context->arena, *image, conversion.is_data, by_luminance));
    conversion.from = by_luminance ? FXB_ENCODING_STRAIGHT : conversion.from;
    /* Bytes sample fastest, and serve wherever premultiplying loses nothing. */
    const bool keeps_alpha =
        (conversion.from == FXB_ENCODING_STRAIGHT) == (conversion.to == FXB_ENCODING_STRAIGHT);
    const unsigned alphas = keeps_alpha    ? 0
                            : by_luminance ? FXB_HAS_PARTIAL
                                           : fxb_image_alphas(image);
    const enum fxb_precision precision = !is_deep && (alphas & FXB_HAS_PARTIAL || is_linear)
                                             ? FXB_PRECISION_HALF
                                             : texture->precision;
    if (!fxb_texture_convert(context, &texture, conversion.from,
                             alphas || is_linear ? conversion.to : conversion.from, conversion.flip,
                             precision, err)) {
        fxb_texture_release(texture);
        return false;
    }
    const size_t bytes = fxb_texture_bytes(texture);
    const bool is_lasting =
        conversion.frames <= 1 || (size_t)conversion.frames * bytes <= LASTING_ANIMATION_BYTES;
    const struct fxb_cached entry = {.key = key,
                                     .object = texture,
                                     .release = fxb_texture_release,
                                     .bytes = bytes,
                                     .is_lasting = is_lasting};
    if (conversion.is_cut)
        fxb_cache_offer(device, context->arena, entry);
    else
        fxb_cache_keep(device, entry);
    *out = texture;
    return true;
}

/* How many of the device's pixels fall on one of a drawing's, if it covers the rect. While that
 * changes it goes in steps, which the cache can serve. */
static double scale_to_cover(const struct fxb_layer_context *context, const struct fxb_cel *cel)
{
    const struct fxb_affine m = context->to_pixels;
    const double density = fmax(hypot(m.a, m.b), hypot(m.c, m.d));
    const double scale =
        density * fmax(fmax(context->size[0] / cel->full[0], context->size[1] / cel->full[1]), 1);
    const bool changes = context->frame->moves || !context->layer->rect->is_constant;
    const int most =
        MIN(fxb_device_describe(context->frame->player->device)->max_side, LARGEST_DRAWING);
    const double wanted = changes ? exp2(ceil(log2(scale))) : scale,
                 room = (double)most / MAX(cel->page->width, cel->page->height);
    /* Cells must stay on whole pixels. */
    return fxb_cel_is_page(cel) ? fmin(wanted, room)
                                : fmax(fmin(ceil(wanted - 1e-6), floor(room)), 1);
}

/* Makes the cel one of `page`, which is its own at that scale, as yet without pixels. */
static void rescale(struct fxb_cel *cel, double scale, struct fxb_image *page)
{
    *page = *cel->page;
    int *const numbers[] = {&page->width,  &page->height, &cel->size[0],
                            &cel->size[1], &cel->full[0], &cel->full[1]};
    for (size_t i = 0; i < FXB_COUNT(numbers); i++)
        *numbers[i] = (int)fmax(round(*numbers[i] * scale), 1);
    for (int axis = 0; axis < 2; axis++) {
        cel->corner[axis] *= (int)scale;
        cel->offset[axis] *= (int)scale;
    }
    cel->page = page;
}

static bool cel_texture(const struct fxb_layer_context *context, struct fxb_cel cel,
                        struct conversion conversion, struct fxb_texture **out,
                        struct fxb_error *err)
{
    const struct fxb_source *vector = cel.page ? cel.page->vector : NULL;
    struct fxb_image drawing, image;
    if (vector)
        rescale(&cel, scale_to_cover(context, &cel), &drawing);
    conversion.is_cut = vector || !fxb_cel_is_page(&cel);
    const uint64_t key = texture_key(context, fxb_cel_hash(&cel), conversion);
    if ((*out = fxb_cache_find(context->frame->player->device, key)))
        return true;
    if (fxb_device_is_dry(context->frame->player->device)) {
        *out = fxb_plain_texture(context->frame->player->device, true);
        return true;
    }
    if (vector) {
        if (!fxb_svg_draw(vector->path, fxb_source_bytes(vector), &drawing, err))
            return false;
        fxb_arena_defer(context->arena, free, (void *)drawing.pixels);
    }
    return fxb_cel_cut(context->arena, &cel, &image, err) &&
           make_texture(context, &image, key, conversion, out, err);
}

static bool page_texture(const struct fxb_layer_context *context, const struct fxb_image *image,
                         struct conversion conversion, struct fxb_texture **out,
                         struct fxb_error *err)
{
    const struct fxb_cel cel = {.page = image,
                                .size = {image->width, image->height},
                                .full = {image->width, image->height}};
    conversion.from = image->is_premultiplied ? FXB_ENCODING_PREMULTIPLIED : FXB_ENCODING_STRAIGHT;
    return cel_texture(context, cel, conversion, out, err);
}

/* glTF says to ignore a texture's profile. */
bool fxb_image_texture(const struct fxb_layer_context *context, const struct fxb_image *image,
                       enum fxb_encoding encoding, struct fxb_texture **out, struct fxb_error *err)
{
    return page_texture(
        context, image,
        (struct conversion){.to = encoding, .is_data = image->type != FXB_CHANNEL_HALF}, out, err);
}

bool fxb_link_texture(const struct fxb_layer_context *context, const struct fxb_link *link,
                      bool is_mask, struct fxb_texture **out, struct fxb_error *err)
{
    const bool is_data = link->is_map || is_mask || link == &context->layer->mask;
    return page_texture(context, link->image,
                        (struct conversion){.to = link->encoding, link->flip, is_mask, is_data},
                        out, err);
}

/* Only the cache of textures holds any other frames. */
bool fxb_cel_texture(const struct fxb_layer_context *context, const struct fxb_picture_input *input,
                     struct fxb_texture **out, double size[2], struct fxb_error *err)
{
    const struct fxb_param *param = input->arg->param;
    const struct fxb_flipbook *book = input->book;
    const struct fxb_cel *cel = &book->cels[input->cel];
    const struct conversion conversion = {
        book->is_premultiplied ? FXB_ENCODING_PREMULTIPLIED : FXB_ENCODING_STRAIGHT,
        param->encoding,
        param->flip,
        param->is_mask,
        param->is_mask || param->encoding == FXB_ENCODING_STRAIGHT,
        .frames = book->count};
    if (!cel_texture(context, *cel, conversion, out, err))
        return fxb_json_blame(err, input->arg->string);
    size[0] = (cel->page ? cel->full[0] : (*out)->width) / book->density;
    size[1] = (cel->page ? cel->full[1] : (*out)->height) / book->density;
    return true;
}
