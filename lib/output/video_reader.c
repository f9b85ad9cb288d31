#include "output/video_reader.h"

#include "base/file.h"
#include "base/path.h"
#include "output/video_module.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>
#include <webp/demux.h>

/* Both formats say whether they loop just after their palette or header. */
enum { HEAD_SIZE = 1024 };

struct fxb_video_reader {
    const char *name;
    WebPData file; /* mapped: all of a WebP file, and the head of any other */
    WebPAnimDecoder *webp;
    const struct fxb_video_module *module;
    struct fxb_decoder *decoder;
};

static const char *find_in_head(WebPData file, const char *text, size_t bytes_after)
{
    const size_t size = file.size - MIN(bytes_after, file.size);
    return memmem(file.bytes, size, text, strlen(text));
}

static bool gif_loops(WebPData file)
{
    return find_in_head(file, "NETSCAPE2.0", 0) != NULL;
}

static bool apng_loops(WebPData file)
{
    const char *control = find_in_head(file, "acTL", 8);
    return control && memcmp(control + 8, "\0\0\0\0", 4) == 0;
}

static const struct format {
    const char *extension, *demuxer;
    bool (*loops)(WebPData file);
} formats[] = {
    {".mp4", "mov", NULL},      {".mov", "mov", NULL},         {".webm", "matroska", NULL},
    {".gif", "gif", gif_loops}, {".apng", "apng", apng_loops},
};

static bool map_file(struct fxb_video_reader *reader, const char *path, off_t most,
                     struct fxb_error *err)
{
    const int descriptor = fxb_file_open(path);
    if (descriptor < 0)
        return fxb_fail(err, reader->name, "cannot read: %s", strerror(errno));
    struct stat status;
    const size_t size = fstat(descriptor, &status) == 0 ? (size_t)MIN(status.st_size, most) : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return fxb_fail(err, reader->name, "cannot read: it is empty, or not a file");
    reader->file = (WebPData){bytes, size};
    return true;
}

static bool open_webp(struct fxb_video_reader *reader, struct fxb_video_info *info,
                      struct fxb_error *err)
{
    WebPAnimInfo found;
    reader->webp = WebPAnimDecoderNew(&reader->file, NULL);
    if (!reader->webp || !WebPAnimDecoderGetInfo(reader->webp, &found))
        return fxb_fail(err, reader->name, "cannot read: it is not a valid WebP file");
    double seconds = 0;
    WebPIterator frame;
    for (int more = WebPDemuxGetFrame(WebPAnimDecoderGetDemuxer(reader->webp), 1, &frame); more;
         more = WebPDemuxNextFrame(&frame))
        seconds += frame.duration / 1000.0;
    WebPDemuxReleaseIterator(&frame);
    *info = (struct fxb_video_info){
        (int)found.canvas_width, (int)found.canvas_height, (int)found.frame_count,
        seconds > 0 ? found.frame_count / seconds : 0, found.loop_count == 0};
    return true;
}

static bool open_with_module(struct fxb_video_reader *reader, const char *path,
                             struct fxb_video_info *info, struct fxb_error *err)
{
    const struct format *format = formats;
    while (!fxb_path_ends_with(reader->name, format->extension))
        if (++format == formats + FXB_COUNT(formats))
            return fxb_fail(err, reader->name, "cannot read: it is not a video or an animation");
    struct fxb_decoding found;
    if (!fxb_video_module_load(reader->name, &reader->module, err) ||
        !fxb_video_module_check(
            reader->module->decoder_open(path, format->demuxer, &found, &reader->decoder),
            reader->name, "read", err))
        return false;
    *info = (struct fxb_video_info){found.width, found.height, found.count,
                                    found.seconds > 0 ? found.count / found.seconds : 0,
                                    format->loops && format->loops(reader->file)};
    return true;
}

bool fxb_video_reader_open(const char *path, const char *name, struct fxb_video_reader **out,
                           struct fxb_video_info *info, struct fxb_error *err)
{
    struct fxb_video_reader *reader = fxb_alloc(1, sizeof *reader);
    reader->name = name;
    const bool ok =
        fxb_path_ends_with(name, ".webp")
            ? map_file(reader, path, UINT32_MAX, err) && open_webp(reader, info, err)
            : map_file(reader, path, HEAD_SIZE, err) && open_with_module(reader, path, info, err);
    if (ok)
        *out = reader;
    else
        fxb_video_reader_close(reader);
    return ok;
}

bool fxb_video_reader_next(struct fxb_video_reader *reader, const uint8_t **pixels,
                           struct fxb_error *err)
{
    if (!reader->webp)
        return fxb_video_module_check(reader->module->decoder_read(reader->decoder, pixels),
                                      reader->name, "read a frame", err);
    uint8_t *canvas;
    int end;
    if (!WebPAnimDecoderGetNext(reader->webp, &canvas, &end))
        return fxb_fail(err, reader->name, "cannot read a frame: it is damaged");
    *pixels = canvas;
    return true;
}

void fxb_video_reader_close(struct fxb_video_reader *reader)
{
    if (!reader)
        return;
    if (reader->decoder)
        reader->module->decoder_close(reader->decoder);
    WebPAnimDecoderDelete(reader->webp);
    if (reader->file.bytes)
        munmap((void *)reader->file.bytes, reader->file.size);
    free(reader);
}
