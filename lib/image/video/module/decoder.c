#include "ffmpeg.h"

#include <libavutil/display.h>
#include <libswscale/swscale.h>
#include <stdio.h>

enum { BUFFER_BYTES = 1 << 16, NEAR_FRAMES = 30, MOST_PIXELS = 16384 * 16384 };

struct fxb_decoder {
    const uint8_t *bytes;
    int64_t size, offset;
    const AVInputFormat *demuxer;
    AVIOContext *input;
    AVFormatContext *file;
    AVCodecContext *codec;
    struct SwsContext *converter;
    AVFrame *frame;
    AVPacket *packet;
    uint8_t *pixels;
    int64_t *starts;
    char *comment;
    int stream, width, height, count;
    int shown; /* the frame in `pixels`, or -1 */
};

static int read_bytes(void *context, uint8_t *to, int wanted)
{
    struct fxb_decoder *decoder = context;
    const int size = (int)FFMIN(wanted, decoder->size - decoder->offset);
    if (size <= 0)
        return AVERROR_EOF;
    memcpy(to, decoder->bytes + decoder->offset, (size_t)size);
    decoder->offset += size;
    return size;
}

static int64_t seek_bytes(void *context, int64_t offset, int whence)
{
    struct fxb_decoder *decoder = context;
    if (whence & AVSEEK_SIZE)
        return decoder->size;
    return (whence & ~AVSEEK_FORCE) == SEEK_SET && offset >= 0 ? decoder->offset = offset
                                                               : AVERROR(EINVAL);
}

static void close_file(struct fxb_decoder *decoder)
{
    avformat_close_input(&decoder->file);
    if (decoder->input)
        av_free(decoder->input->buffer);
    avio_context_free(&decoder->input);
}

/* The demuxer is named and never guessed, so a playlist in disguise cannot open other files. */
static int open_file(struct fxb_decoder *decoder)
{
    close_file(decoder);
    decoder->offset = 0;
    decoder->input = avio_alloc_context(av_malloc(BUFFER_BYTES), BUFFER_BYTES, 0, decoder,
                                        read_bytes, NULL, seek_bytes);
    if (!decoder->input || !decoder->input->buffer || !(decoder->file = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    decoder->file->pb = decoder->input;
    const int code = avformat_open_input(&decoder->file, "", decoder->demuxer, NULL);
    return code < 0 ? code
                    : (decoder->stream =
                           av_find_best_stream(decoder->file, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0));
}

static int read_packet(struct fxb_decoder *decoder)
{
    int code;
    do {
        av_packet_unref(decoder->packet);
        code = av_read_frame(decoder->file, decoder->packet);
    } while (code >= 0 && decoder->packet->stream_index != decoder->stream);
    return code;
}

static int by_time(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const int64_t *)a, *(const int64_t *)b);
}

/* Headers round the length or leave it out, so walk the packets. */
static int list_frames(struct fxb_decoder *decoder)
{
    int64_t end = INT64_MIN;
    int code;
    while ((code = read_packet(decoder)) >= 0) {
        const AVPacket *packet = decoder->packet;
        const int64_t start = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        if (packet->flags & AV_PKT_FLAG_DISCARD)
            continue;
        if (!av_dynarray2_add((void **)&decoder->starts, &decoder->count, sizeof start,
                              (const uint8_t *)&start))
            return AVERROR(ENOMEM);
        end = FFMAX(end, av_sat_add64(start, packet->duration));
    }
    const int count = decoder->count;
    if (code != AVERROR_EOF || !count)
        return code == AVERROR_EOF ? AVERROR_INVALIDDATA : code;
    qsort(decoder->starts, (size_t)count, sizeof end, by_time);
    if (count > 1 && end <= decoder->starts[count - 1])
        end = av_sat_add64(end, av_sat_sub64(end, decoder->starts[count - 2]));
    return av_dynarray2_add((void **)&decoder->starts, &(int){count}, sizeof end,
                            (const uint8_t *)&end)
               ? 0
               : AVERROR(ENOMEM);
}

static int turns_of(const AVStream *stream)
{
#if LIBAVCODEC_VERSION_INT < AV_VERSION_INT(60, 31, 0)
    const void *matrix = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#else
    const AVPacketSideData *data =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const void *matrix = data ? data->data : NULL;
#endif
    const double degrees = matrix ? av_display_rotation_get(matrix) : 0;
    return isnan(degrees) ? 0 : (int)lround(-degrees / 90) & 3;
}

static int measure(struct fxb_decoder *decoder, struct fxb_decoding *found)
{
    const int code = list_frames(decoder);
    const AVStream *stream = decoder->file->streams[decoder->stream];
    const AVCodecParameters *codec = stream->codecpar;
    const AVDictionaryEntry *comment = av_dict_get(decoder->file->metadata, "comment", NULL, 0);
    /* Ogg keeps it with the stream. */
    comment = comment ? comment : av_dict_get(stream->metadata, "comment", NULL, 0);
    decoder->comment = av_strdup(comment ? comment->value : "");
    decoder->width = codec->width;
    decoder->height = codec->height;
    *found = (struct fxb_decoding){codec->width,
                                   codec->height,
                                   decoder->count,
                                   decoder->starts,
                                   av_q2d(stream->time_base),
                                   turns_of(stream),
                                   codec->bits_per_coded_sample == 32 ||
                                       av_dict_get(stream->metadata, "alpha_mode", NULL, 0),
                                   avcodec_get_name(codec->codec_id),
                                   decoder->comment};
    return decoder->comment ? code : AVERROR(ENOMEM);
}

static int open_codec(struct fxb_decoder *decoder)
{
    const AVCodecParameters *parameters = decoder->file->streams[decoder->stream]->codecpar;
    /* FFmpeg's own VP8 and VP9 decoders drop alpha. */
    const enum AVCodecID id = parameters->codec_id;
    const AVCodec *kind = id == AV_CODEC_ID_VP9   ? avcodec_find_decoder_by_name("libvpx-vp9")
                          : id == AV_CODEC_ID_VP8 ? avcodec_find_decoder_by_name("libvpx")
                                                  : avcodec_find_decoder(id);
    if (!kind)
        return AVERROR_DECODER_NOT_FOUND;
    decoder->codec = avcodec_alloc_context3(kind);
    if (!decoder->codec)
        return AVERROR(ENOMEM);
    decoder->codec->max_pixels = MOST_PIXELS;
    const int code = avcodec_parameters_to_context(decoder->codec, parameters);
    return code < 0 ? code : avcodec_open2(decoder->codec, kind, NULL);
}

int fxb_decoder_open(const void *bytes, size_t size, const char *demuxer,
                     struct fxb_decoding *found, struct fxb_decoder **out)
{
    struct fxb_decoder *decoder = *out = av_mallocz(sizeof *decoder);
    if (!decoder)
        return AVERROR(ENOMEM);
    *decoder = (struct fxb_decoder){bytes,
                                    (int64_t)size,
                                    .demuxer = av_find_input_format(demuxer),
                                    .frame = av_frame_alloc(),
                                    .packet = av_packet_alloc(),
                                    .shown = -1};
    if (!decoder->frame || !decoder->packet)
        return AVERROR(ENOMEM);
    int code = decoder->demuxer ? open_file(decoder) : AVERROR_DEMUXER_NOT_FOUND;
    if (code >= 0)
        code = measure(decoder, found);
    return code < 0 ? code : open_codec(decoder);
}

static int convert(struct fxb_decoder *decoder)
{
    const AVFrame *frame = decoder->frame;
    const int width = decoder->width, height = decoder->height;
    if (frame->width != width || frame->height != height)
        return AVERROR_INPUT_CHANGED;
    if (!decoder->pixels) /* swscale may write a little past the last row */
        decoder->pixels = av_malloc_array((size_t)height + 16, (size_t)width * 4);
    decoder->converter = sws_getCachedContext(
        decoder->converter, width, height, frame->format, width, height, AV_PIX_FMT_RGBA,
        SWS_BILINEAR | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND | SWS_BITEXACT, NULL, NULL, NULL);
    if (!decoder->pixels || !decoder->converter)
        return AVERROR(ENOMEM);
    /* As players do, take an untagged video of high definition for BT.709. */
    const bool is_untagged_hd =
        frame->colorspace == AVCOL_SPC_UNSPECIFIED && (width >= 1280 || height > 576);
    const int *matrix =
        sws_getCoefficients(is_untagged_hd ? SWS_CS_ITU709 : (int)frame->colorspace);
    const int unity = 1 << 16;
    sws_setColorspaceDetails(decoder->converter, matrix, frame->color_range == AVCOL_RANGE_JPEG,
                             matrix, 1, 0, unity, unity);
    const int code = sws_scale(decoder->converter, (const void *)frame->data, frame->linesize, 0,
                               height, (uint8_t *[4]){decoder->pixels}, (int[4]){width * 4});
    return FFMIN(code, 0);
}

static int decode_next(struct fxb_decoder *decoder)
{
    int code;
    while ((code = avcodec_receive_frame(decoder->codec, decoder->frame)) == AVERROR(EAGAIN)) {
        code = read_packet(decoder);
        if (code >= 0 || code == AVERROR_EOF)
            code = avcodec_send_packet(decoder->codec, code >= 0 ? decoder->packet : NULL);
        if (code < 0)
            return code;
    }
    return code;
}

static int decode_until(struct fxb_decoder *decoder, int64_t start)
{
    int code;
    do
        code = decode_next(decoder);
    while (code >= 0 && decoder->frame->best_effort_timestamp < start);
    return code;
}

/* A seek may land too late or fail, and then the frame is reached from the start. */
static int jump_to(struct fxb_decoder *decoder, int index)
{
    const int64_t start = decoder->starts[index];
    avcodec_flush_buffers(decoder->codec);
    if (index > NEAR_FRAMES &&
        av_seek_frame(decoder->file, decoder->stream, start, AVSEEK_FLAG_BACKWARD) >= 0 &&
        decode_until(decoder, start) >= 0 && decoder->frame->best_effort_timestamp == start)
        return 0;
    avcodec_flush_buffers(decoder->codec);
    const int code = open_file(decoder);
    return code < 0 ? code : decode_until(decoder, start);
}

int fxb_decoder_read(struct fxb_decoder *decoder, int index, const uint8_t **pixels)
{
    const int shown = decoder->shown;
    int code = 0;
    if (shown < 0 || index < shown || index > shown + NEAR_FRAMES)
        code = jump_to(decoder, index);
    else if (decoder->frame->best_effort_timestamp < decoder->starts[index])
        code = decode_until(decoder, decoder->starts[index]);
    if (code >= 0)
        code = convert(decoder);
    decoder->shown = code < 0 ? -1 : index;
    *pixels = decoder->pixels;
    return code;
}

void fxb_decoder_close(struct fxb_decoder *decoder)
{
    if (!decoder)
        return;
    avcodec_free_context(&decoder->codec);
    close_file(decoder);
    sws_freeContext(decoder->converter);
    av_frame_free(&decoder->frame);
    av_packet_free(&decoder->packet);
    av_free(decoder->pixels);
    av_free(decoder->starts);
    av_free(decoder->comment);
    av_free(decoder);
}
