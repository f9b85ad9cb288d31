#include "image/webp.h"

#include "image/reader.h"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

static int add_webp_bytes(const uint8_t *bytes, size_t size, const WebPPicture *webp)
{
    fxb_buffer_add(webp->custom_ptr, bytes, size);
    return 1;
}

bool fxb_webp_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                     struct fxb_buffer *file, struct fxb_error *err)
{
    /* At 0, a sparse page is twice the size of a PNG. */
    static const int efforts[] = {
        [FXB_COMPRESSION_FAST] = 1, [FXB_COMPRESSION_BALANCED] = 2, [FXB_COMPRESSION_SMALL] = 7};
    if (picture->width > WEBP_MAX_DIMENSION || picture->height > WEBP_MAX_DIMENSION)
        return fxb_reject(err, options->path, "%dx%d is over WebP's limit of %d pixels a side",
                          picture->width, picture->height, WEBP_MAX_DIMENSION);
    WebPConfig config;
    WebPPicture webp;
    if (!WebPConfigInit(&config) || !WebPPictureInit(&webp) ||
        !WebPConfigLosslessPreset(&config, efforts[options->compression]))
        return fxb_fail(err, options->path, "libwebp is not the version that fxbake was built for");
    config.exact = 1; /* keeps colour under alpha 0: bleed, and additive light */
    webp.use_argb = 1;
    webp.width = picture->width;
    webp.height = picture->height;
    webp.writer = add_webp_bytes;
    webp.custom_ptr = file;
    const bool ok = WebPPictureImportRGBA(&webp, picture->pixels, (int)picture->stride) &&
                    WebPEncode(&config, &webp);
    WebPPictureFree(&webp);
    return ok || fxb_fail(err, options->path, "libwebp failed with error %d", (int)webp.error_code);
}

static bool is_webp(struct fxb_bytes file)
{
    return fxb_bytes_hold(file, 0, "RIFF", 4) && fxb_bytes_hold(file, 8, "WEBP", 4);
}

static bool is_animated_webp(struct fxb_bytes file)
{
    enum { FLAGS = 20 };
    return is_webp(file) && fxb_bytes_hold(file, 12, "VP8X", 4) && file.size > FLAGS &&
           file.data[FLAGS] & ANIMATION_FLAG;
}

static WebPData data_of(const struct fxb_image_reader *reader)
{
    return (WebPData){(const uint8_t *)reader->file.data, reader->file.size};
}

static bool reject(const struct fxb_image_reader *reader, struct fxb_error *err)
{
    fxb_allocations_check();
    return fxb_reject(err, reader->name, "the WebP file is damaged");
}

static bool add_frames(struct fxb_image_reader *reader, const WebPDemuxer *demuxer,
                       struct fxb_error *err)
{
    WebPIterator frame;
    bool ok = true;
    for (int more = WebPDemuxGetFrame(demuxer, 1, &frame); ok && more;
         more = WebPDemuxNextFrame(&frame))
        ok = fxb_image_reader_add_frame(
            reader, frame.duration ? frame.duration / 1000.0 : fxb_browser_delay(0), err);
    WebPDemuxReleaseIterator(&frame);
    reader->plays = (int)WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT);
    return ok;
}

static bool open_webp(struct fxb_image_reader *reader, struct fxb_error *err)
{
    const WebPData data = data_of(reader);
    fxb_allocations_watch();
    WebPDemuxer *demuxer = WebPDemux(&data);
    if (!demuxer)
        return reject(reader, err);
    WebPChunkIterator profile;
    if (WebPDemuxGetChunk(demuxer, "ICCP", 1, &profile))
        reader->profile = (struct fxb_bytes){(const char *)profile.chunk.bytes, profile.chunk.size};
    WebPDemuxReleaseChunkIterator(&profile);
    reader->is_opaque = !(WebPDemuxGetI(demuxer, WEBP_FF_FORMAT_FLAGS) & ALPHA_FLAG);
    const bool ok =
        fxb_image_reader_accept(reader, WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                                WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT), true, err) &&
        (reader->format == &fxb_webp_format || add_frames(reader, demuxer, err));
    WebPDemuxDelete(demuxer);
    return ok;
}

static bool read_webp(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                      struct fxb_error *err)
{
    (void)index;
    const size_t size = fxb_image_bytes(&reader->image);
    *pixels = fxb_alloc(size, 1);
    fxb_allocations_watch();
    return WebPDecodeRGBAInto(data_of(reader).bytes, reader->file.size, *pixels, size,
                              4 * reader->image.width) ||
           reject(reader, err);
}

static void delete_decoder(void *decoder)
{
    WebPAnimDecoderDelete(decoder);
}

static bool advance(struct fxb_image_reader *reader, const uint8_t **canvas, struct fxb_error *err)
{
    const WebPData data = data_of(reader);
    fxb_allocations_watch();
    if (!reader->state && (reader->state = WebPAnimDecoderNew(&data, NULL)))
        fxb_arena_defer(reader->arena, delete_decoder, reader->state);
    if (!reader->next)
        WebPAnimDecoderReset(reader->state);
    return WebPAnimDecoderGetNext(reader->state, (uint8_t **)canvas, &(int){0}) ||
           reject(reader, err);
}

const struct fxb_image_format fxb_webp_format = {"WebP", is_webp, open_webp, .read = read_webp};
const struct fxb_image_format fxb_animated_webp_format = {
    "animated WebP", is_animated_webp, open_webp, .advance = advance, .has_frames = true};
