#include "ffmpeg.h"

#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>

enum { LARGEST_RATE_TERM = 1000000000 }; /* that libvpx takes */

struct fxb_encoder {
    AVFormatContext *file;
    AVCodecContext *codec;
    AVFrame *frame;
    AVPacket *packet;
    int64_t count;
};

/* Fails on an option that this FFmpeg does not know, which a dictionary would let pass. */
static int set_options(void *object, const char *options)
{
    AVDictionary *list = NULL;
    int code = av_dict_parse_string(&list, options, "=", ",", 0);
    if (code >= 0)
        code = av_opt_set_dict2(object, &list, AV_OPT_SEARCH_CHILDREN);
    if (code >= 0 && av_dict_count(list) > 0)
        code = AVERROR_OPTION_NOT_FOUND;
    av_dict_free(&list);
    return code;
}

static int open_codec(struct fxb_encoder *encoder, const struct fxb_encoder_params *encoding)
{
    const AVCodec *kind = avcodec_find_encoder_by_name(encoding->encoder);
    if (!kind)
        return AVERROR_ENCODER_NOT_FOUND;
    AVCodecContext *codec = encoder->codec = avcodec_alloc_context3(kind);
    if (!codec)
        return AVERROR(ENOMEM);
    codec->width = encoding->width;
    codec->height = encoding->height;
    codec->sample_aspect_ratio = (AVRational){1, 1};
    codec->pix_fmt = av_get_pix_fmt(encoding->pixel_format);
    av_reduce(&codec->framerate.num, &codec->framerate.den, encoding->fps_num, encoding->fps_den,
              LARGEST_RATE_TERM);
    codec->time_base = av_inv_q(codec->framerate);
    codec->flags |= AV_CODEC_FLAG_BITEXACT;
    if (encoder->file->oformat->flags & AVFMT_GLOBALHEADER)
        codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    const int code = set_options(codec, encoding->encoder_options);
    return code < 0 ? code : avcodec_open2(codec, kind, NULL);
}

static int open_file(struct fxb_encoder *encoder, const struct fxb_encoder_params *encoding)
{
    AVFormatContext *file = encoder->file;
    AVStream *stream = avformat_new_stream(file, NULL);
    if (!stream)
        return AVERROR(ENOMEM);
    stream->time_base = encoder->codec->time_base;
    stream->avg_frame_rate = encoder->codec->framerate;
    stream->sample_aspect_ratio = encoder->codec->sample_aspect_ratio;
    file->flags |= AVFMT_FLAG_BITEXACT;
    int code = avcodec_parameters_from_context(stream->codecpar, encoder->codec);
    const char *tag = encoding->fourcc;
    if (tag)
        stream->codecpar->codec_tag =
            (uint32_t)(tag[0] | tag[1] << 8 | tag[2] << 16 | tag[3] << 24);
    if (code >= 0)
        code = av_dict_set(&file->metadata, "comment", encoding->comment, 0);
    if (code >= 0)
        code = set_options(file, encoding->muxer_options);
    if (code >= 0)
        code = avio_open(&file->pb, file->url, AVIO_FLAG_WRITE);
    return code < 0 ? code : avformat_write_header(file, NULL);
}

/* ProRes takes its colour tags from the frame, and the other encoders from the context. */
static int allocate_frame(struct fxb_encoder *encoder)
{
    const AVCodecContext *codec = encoder->codec;
    AVFrame *frame = encoder->frame = av_frame_alloc();
    encoder->packet = av_packet_alloc();
    if (!frame || !encoder->packet)
        return AVERROR(ENOMEM);
    frame->format = codec->pix_fmt;
    frame->width = codec->width;
    frame->height = codec->height;
    frame->sample_aspect_ratio = codec->sample_aspect_ratio;
    frame->colorspace = codec->colorspace;
    frame->color_primaries = codec->color_primaries;
    frame->color_trc = codec->color_trc;
    frame->color_range = codec->color_range;
    frame->chroma_location = codec->chroma_sample_location;
    return av_frame_get_buffer(frame, 0);
}

int fxb_encoder_open(const struct fxb_encoder_params *encoding, struct fxb_encoder **out)
{
    struct fxb_encoder *encoder = *out = av_mallocz(sizeof *encoder);
    /* FFmpeg takes names as URLs, so a bare "x:y.mp4" would name a protocol. */
    char *url = av_asprintf("file:%s", encoding->path);
    int code = AVERROR(ENOMEM);
    if (encoder && url)
        code = avformat_alloc_output_context2(&encoder->file, NULL, encoding->muxer, url);
    av_free(url);
    if (code >= 0)
        code = open_codec(encoder, encoding);
    if (code >= 0)
        code = allocate_frame(encoder);
    if (code >= 0)
        code = open_file(encoder, encoding);
    return FFMIN(code, 0);
}

/* A NULL frame flushes the encoder. */
static int encode(struct fxb_encoder *encoder, const AVFrame *frame)
{
    AVPacket *packet = encoder->packet;
    int code = avcodec_send_frame(encoder->codec, frame);
    while (code >= 0) {
        code = avcodec_receive_packet(encoder->codec, packet);
        if (code == AVERROR(EAGAIN) || code == AVERROR_EOF)
            return 0;
        if (code < 0)
            break;
        packet->duration = 1; /* encoders leave it 0, and the muxer then loses the last frame */
        av_packet_rescale_ts(packet, encoder->codec->time_base,
                             encoder->file->streams[0]->time_base);
        code = av_interleaved_write_frame(encoder->file, packet);
    }
    return code;
}

int fxb_encoder_write(struct fxb_encoder *encoder, const uint8_t *planes)
{
    AVFrame *frame = encoder->frame;
    uint8_t *starts[4];
    int strides[4];
    int code = av_frame_make_writable(frame);
    if (code >= 0)
        code = av_image_fill_arrays(starts, strides, planes, frame->format, frame->width,
                                    frame->height, 1);
    if (code < 0)
        return code;
    av_image_copy(frame->data, frame->linesize, (void *)starts, strides, frame->format,
                  frame->width, frame->height);
    frame->pts = encoder->count++;
    return encode(encoder, frame);
}

int fxb_encoder_finish(struct fxb_encoder *encoder)
{
    int code = encode(encoder, NULL);
    if (code >= 0)
        code = av_write_trailer(encoder->file);
    if (code < 0)
        return code;
    avio_flush(encoder->file->pb);
    code = encoder->file->pb->error;
    return code < 0 ? code : avio_closep(&encoder->file->pb);
}

void fxb_encoder_close(struct fxb_encoder *encoder)
{
    if (!encoder)
        return;
    avcodec_free_context(&encoder->codec);
    if (encoder->file)
        avio_closep(&encoder->file->pb);
    avformat_free_context(encoder->file);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    av_free(encoder);
}
