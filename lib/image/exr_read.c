#include "image/exr.h"
#include "image/reader.h"

#include "base/integer.h"

#include <openexr.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALPHA = 3 };

struct reader {
    struct fxb_bytes file;
    exr_context_t context;
    exr_attr_box2i_t data, display;
    uint32_t chunk[2]; /* the size of a tile, or of a run of scanlines */
    bool is_tiled, is_grey, has_alpha, has_floats;
    char problem[160]; /* the first that the library reported */
};

int fxb_exr_channel_index(const char *name)
{
    static const char letters[] = "RGBAY";
    const char *letter = name[0] && !name[1] ? strchr(letters, name[0]) : NULL;
    return letter ? (int)(letter - letters) % 4 : -1;
}

static int64_t read_bytes(exr_const_context_t context, void *user, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    const struct fxb_bytes file = ((struct reader *)user)->file;
    offset = MIN(offset, file.size);
    size = MIN(size, file.size - offset);
    memcpy(bytes, file.data + offset, size);
    return (int64_t)size;
}

static int64_t file_size(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((struct reader *)user)->file.size;
}

static void keep_message(exr_const_context_t context, exr_result_t status, const char *message)
{
    (void)status;
    void *user = NULL;
    if (!context || exr_get_user_data(context, &user) || !user)
        return;
    struct reader *reader = user;
    if (!reader->problem[0])
        snprintf(reader->problem, sizeof reader->problem, "%s", message);
}

static bool damaged(const char *name, const struct reader *reader, exr_result_t status,
                    struct fxb_error *err)
{
    return fxb_reject(err, name, "the EXR file is damaged, or of a kind that cannot be read: %s",
                      reader->problem[0] ? reader->problem : exr_get_default_error_message(status));
}

static uint32_t span(int32_t first, int32_t last)
{
    return last < first ? 0 : (uint32_t)MIN((int64_t)last - first + 1, UINT32_MAX);
}

static bool check_window(const char *name, exr_attr_box2i_t window, struct fxb_error *err)
{
    return fxb_image_check_size(name, span(window.min.x, window.max.x),
                                span(window.min.y, window.max.y), err);
}

static bool find_channels(const char *name, const exr_attr_chlist_t *list, struct reader *reader,
                          struct fxb_error *err)
{
    unsigned colours = 0;
    bool is_plain = true;
    for (int i = 0; i < list->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &list->entries[i];
        const int index = fxb_exr_channel_index(channel->name.str);
        is_plain &= channel->x_sampling == 1 && channel->y_sampling == 1;
        if (index < 0)
            continue;
        is_plain &= channel->pixel_type != EXR_PIXEL_UINT;
        reader->has_floats |= channel->pixel_type == EXR_PIXEL_FLOAT;
        if (index == ALPHA)
            reader->has_alpha = true;
        else if (channel->name.str[0] == 'Y')
            reader->is_grey = true;
        else
            colours |= 1U << index;
    }
    reader->is_grey &= !colours;
    return (is_plain && (colours || reader->is_grey)) ||
           fxb_reject(err, name, "the EXR file has no R, G, B or Y channels of full-size floats") ||
           fxb_hint(err, "save it as RGB or RGBA, with a single layer");
}

/* The caller finishes the context, even after a failure. */
static bool read_header(const char *name, struct reader *reader, struct fxb_error *err)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.error_handler_fn = keep_message;
    setup.user_data = reader;
    setup.read_fn = read_bytes;
    setup.size_fn = file_size;
    setup.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    exr_storage_t storage;
    exr_compression_t compression;
    const exr_attr_chlist_t *channels;
    exr_result_t status;
    if ((status = exr_start_read(&reader->context, "file", &setup)) ||
        (status = exr_get_storage(reader->context, 0, &storage)) ||
        (status = exr_get_compression(reader->context, 0, &compression)) ||
        (status = exr_get_data_window(reader->context, 0, &reader->data)) ||
        (status = exr_get_display_window(reader->context, 0, &reader->display)) ||
        (status = exr_get_channels(reader->context, 0, &channels)))
        return damaged(name, reader, status, err);
    reader->is_tiled = storage == EXR_STORAGE_TILED;
    if (storage != EXR_STORAGE_SCANLINE && !reader->is_tiled)
        return fxb_reject(err, name, "the EXR file is deep") || fxb_hint(err, "flatten it");
    int32_t chunk[2] = {(int32_t)span(reader->data.min.x, reader->data.max.x)};
    if ((status = reader->is_tiled
                      ? exr_get_tile_sizes(reader->context, 0, 0, 0, &chunk[0], &chunk[1])
                      : exr_get_scanlines_per_chunk(reader->context, 0, &chunk[1])))
        return damaged(name, reader, status, err);
    memcpy(reader->chunk, chunk, sizeof chunk);
    /* Before version 3.2 the C core has no DWA. */
    if (compression > EXR_COMPRESSION_B44A)
        return fxb_reject(err, name, "the EXR file's compression cannot be read") ||
               fxb_hint(err, "save it with ZIP or PIZ, not DWA");
    return check_window(name, reader->display, err) && check_window(name, reader->data, err) &&
           fxb_image_check_size(name, reader->chunk[0], reader->chunk[1], err) &&
           find_channels(name, channels, reader, err);
}

/* `rows` is as wide as the chunk. */
static exr_result_t decode_chunk(const struct reader *reader, const exr_chunk_info_t *info,
                                 uint16_t *rows)
{
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t status = exr_decoding_initialize(reader->context, 0, info, &decoder);
    if (status)
        return status;
    for (int i = 0; i < decoder.channel_count; i++) {
        exr_coding_channel_info_t *channel = &decoder.channels[i];
        const int index = fxb_exr_channel_index(channel->channel_name);
        const bool is_unused = index < 0 || (channel->channel_name[0] == 'Y' && !reader->is_grey);
        channel->decode_to_ptr = is_unused ? NULL : (uint8_t *)(rows + index);
        channel->user_data_type = EXR_PIXEL_HALF;
        channel->user_bytes_per_element = sizeof *rows;
        channel->user_pixel_stride = 4 * sizeof *rows;
        channel->user_line_stride = info->width * channel->user_pixel_stride;
    }
    status = exr_decoding_choose_default_routines(reader->context, 0, &decoder);
    /* A chunk that did not shrink is stored as it is, but OpenEXR 3.1 would unpack B44's. */
    if (info->packed_size == info->unpacked_size)
        decoder.decompress_fn = NULL;
    if (!status)
        status = exr_decoding_run(reader->context, 0, &decoder);
    exr_decoding_destroy(reader->context, &decoder);
    return status;
}

/* Copies the part of a chunk's row that is on display. The rest stays clear. */
static void place_row(const struct reader *reader, const uint16_t *row, int64_t left, int64_t y,
                      int width, uint16_t *pixels)
{
    const exr_attr_box2i_t *display = &reader->display;
    if (y < display->min.y || y > display->max.y)
        return;
    uint16_t *line = pixels + 4 * (y - display->min.y) * span(display->min.x, display->max.x);
    for (int64_t x = MAX(left, display->min.x); x < left + width && x <= display->max.x; x++) {
        const uint16_t *from = row + 4 * (x - left);
        uint16_t *to = line + 4 * (x - display->min.x);
        for (int c = 0; c < ALPHA; c++)
            to[c] = from[reader->is_grey ? 0 : c];
        to[ALPHA] = reader->has_alpha ? from[ALPHA] : FXB_HALF_ONE;
    }
}

static exr_result_t decode_pixels(const struct reader *reader, uint16_t *pixels)
{
    const exr_attr_box2i_t *data = &reader->data;
    const int64_t width = reader->chunk[0], height = reader->chunk[1];
    uint16_t *rows = fxb_alloc(4 * (size_t)(width * height), sizeof *rows);
    exr_result_t status = EXR_ERR_SUCCESS;
    for (int64_t y = data->min.y; !status && y <= data->max.y; y += height) {
        for (int64_t x = data->min.x; !status && x <= data->max.x; x += width) {
            exr_chunk_info_t info;
            status =
                reader->is_tiled
                    ? exr_read_tile_chunk_info(reader->context, 0, (int)((x - data->min.x) / width),
                                               (int)((y - data->min.y) / height), 0, 0, &info)
                    : exr_read_scanline_chunk_info(reader->context, 0, (int)y, &info);
            if (!status)
                status = info.width <= width && info.height <= height
                             ? decode_chunk(reader, &info, rows)
                             : EXR_ERR_BAD_CHUNK_LEADER;
            for (int row = 0; !status && row < info.height; row++)
                place_row(reader, rows + 4 * (ptrdiff_t)row * info.width, x, y + row, info.width,
                          pixels);
        }
    }
    free(rows);
    return status;
}

static bool is_exr(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, FXB_EXR_MAGIC, 4);
}

static void finish(void *reader)
{
    exr_finish(&((struct reader *)reader)->context);
}

/* The display window of the first part. */
static bool open_exr(struct fxb_image_reader *image, struct fxb_error *err)
{
    struct reader *reader = image->state = FXB_NEW(image->arena, struct reader, 1);
    reader->file = image->file;
    fxb_arena_defer(image->arena, finish, reader);
    if (!read_header(image->name, reader, err))
        return false;
    const exr_attr_box2i_t *display = &reader->display;
    image->image = (struct fxb_image){.is_premultiplied = true, .type = FXB_CHANNEL_HALF};
    image->is_opaque = !reader->has_alpha;
    return fxb_image_reader_accept(image, span(display->min.x, display->max.x),
                                   span(display->min.y, display->max.y), true, err);
}

static bool read_exr(struct fxb_image_reader *image, int index, uint8_t **pixels,
                     struct fxb_error *err)
{
    (void)index;
    *pixels = fxb_alloc(fxb_image_bytes(&image->image), 1);
    const exr_result_t status = decode_pixels(image->state, (void *)*pixels);
    return !status || damaged(image->name, image->state, status, err);
}

const struct fxb_image_format fxb_exr_format = {"EXR", is_exr, open_exr, .read = read_exr};

void fxb_exr_describe(struct fxb_bytes file, struct fxb_buffer *text)
{
    struct reader reader = {.file = file};
    struct fxb_error ignored;
    if (read_header(NULL, &reader, &ignored))
        fxb_buffer_printf(text, "%s %s%s EXR", reader.has_floats ? "float" : "half",
                          reader.is_grey ? "Y" : "RGB", reader.has_alpha ? "A" : "");
    else
        fxb_buffer_text(text, "foreign EXR");
    exr_finish(&reader.context);
}
