#include "image/reader.h"
#include "image/video/loader.h"

#include <string.h>

struct video {
    const struct fxb_video_module *module;
    struct fxb_decoder *decoder;
};

/* NULL if it is no video. AVIF and HEIF stills start as an MP4 file does. */
static const char *demuxer_of(struct fxb_bytes file)
{
    static const struct {
        size_t offset;
        const char *signature, *demuxer;
    } signatures[] = {{4, "ftypavif", NULL}, {4, "ftypheic", NULL},
                      {4, "ftypmif1", NULL}, {4, "ftyp", "mov"},
                      {4, "moov", "mov"},    {4, "mdat", "mov"},
                      {4, "wide", "mov"},    {0, "\x1A\x45\xDF\xA3", "matroska"},
                      {0, "OggS", "ogg"},    {8, "AVI ", "avi"}};
    for (size_t i = 0; i < FXB_COUNT(signatures); i++)
        if (fxb_bytes_hold(file, signatures[i].offset, signatures[i].signature,
                           strlen(signatures[i].signature)))
            return signatures[i].demuxer;
    return NULL;
}

static bool is_video(struct fxb_bytes file)
{
    return demuxer_of(file);
}

static bool check(const struct fxb_image_reader *reader, int code, struct fxb_error *err)
{
    char cause[256];
    if (code >= 0)
        return true;
    fxb_allocations_check();
    ((const struct video *)reader->state)->module->describe(code, cause, sizeof cause);
    return fxb_image_reader_reject(reader, cause, err);
}

static void close_video(void *state)
{
    const struct video *video = state;
    video->module->decoder_close(video->decoder);
}

static bool open_video(struct fxb_image_reader *reader, struct fxb_error *err)
{
    static const int orientations[] = {1, 6, 3, 8};
    struct video *video = reader->state = FXB_NEW(reader->arena, struct video, 1);
    struct fxb_decoding found;
    if (!fxb_video_module_load(reader->name, &video->module, err))
        return false;
    fxb_arena_defer(reader->arena, close_video, video);
    fxb_allocations_watch();
    if (!check(reader,
               video->module->decoder_open(reader->file.data, reader->file.size,
                                           demuxer_of(reader->file), &found, &video->decoder),
               err))
        return false;
    for (int i = 0; i < found.count; i++)
        if (!fxb_image_reader_add_frame(
                reader, ((double)found.starts[i + 1] - (double)found.starts[i]) * found.tick, err))
            return false;
    reader->codec = found.codec;
    reader->comment = (struct fxb_bytes){found.comment, strlen(found.comment)};
    reader->orientation = orientations[found.turns];
    reader->is_opaque = !found.has_alpha;
    return fxb_image_reader_accept(reader, (uint32_t)found.width, (uint32_t)found.height, true,
                                   err);
}

static bool read_video(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                       struct fxb_error *err)
{
    const struct video *video = reader->state;
    const size_t size = fxb_image_bytes(&reader->image);
    const uint8_t *frame;
    fxb_allocations_watch();
    if (!check(reader, video->module->decoder_read(video->decoder, index, &frame), err))
        return false;
    *pixels = memcpy(fxb_realloc(NULL, size, 1), frame, size);
    return true;
}

const struct fxb_image_format fxb_video_format = {"video", is_video, open_video, .read = read_video,
                                                  .has_frames = true};
