#include "output/video/codec.h"

#include "base/hash.h"
#include "base/integer.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/suggest.h"

#include <math.h>
#include <string.h>

static const char *const x26x_presets[] = {"ultrafast", "superfast", "veryfast", "faster",
                                           "fast",      "medium",    "slow",     "slower",
                                           "veryslow",  "placebo",   NULL};
static const char *const vpx_presets[] = {"realtime", "good", "best", NULL};

/* Thread counts are constants where an encoder's bytes depend on them. */
static const struct fxb_video_codec h264 = {
    .name = "h264",
    .encoder = "libx264",
    .held_mebibytes = 12,
    .held_bytes_per_pixel = 80,
    .options = "threads=16,x264-params=cpu-independent=1",
    .layout = FXB_YUV_420,
    .min_side = 1,
    .max_side = FXB_MAX_SIDE,
    .default_crf = 19,
    .max_crf = 51,
    .preset_option = "preset",
    .default_preset = "veryfast",
    /* A third less time. The crf and a longer look ahead make up the 0.4 dB that it costs. */
    .default_tuning = "subq=1,partitions=p8x8+i8x8+i4x4,direct-pred=auto,rc-lookahead=12",
    .presets = x26x_presets,
};
static const struct fxb_video_codec hevc = {
    .name = "hevc",
    .encoder = "libx265",
    .held_mebibytes = 40,
    .held_bytes_per_pixel = 200,
    .options = "x265-params=log-level=none:pools=16:frame-threads=4:info=0",
    .fourcc = "hvc1", /* the only one that Apple's players take */
    .layout = FXB_YUV_420,
    .min_side = 16,
    .max_side = 8192,
    .default_crf = 22,
    .max_crf = 51,
    .preset_option = "preset",
    .default_preset = "veryfast",
    .presets = x26x_presets,
};
/* Its bytes are the same on any number of threads but one, and each takes 13 MiB. In one pass at
 * constant quality, the frames that it would hold to look ahead change nothing. */
static const struct fxb_video_codec vp9 = {
    .name = "vp9",
    .encoder = "libvpx-vp9",
    .held_mebibytes = 220,
    .held_bytes_per_pixel = 200,
    .options = "row-mt=1,cpu-used=4,b=0,lag-in-frames=0",
    .layout = FXB_YUVA_420,
    .min_side = 1,
    .max_side = FXB_MAX_SIDE,
    .default_crf = 24,
    .max_crf = 63,
    .preset_option = "deadline",
    .default_preset = "good",
    .presets = vpx_presets,
};
/* VP8 always aims at a bit rate, so it gets one that it cannot reach, and the quantiser's bounds
 * set the quality. libvpx caps its threads at the cores, so only one is the same everywhere. */
static const struct fxb_video_codec vp8 = {
    .name = "vp8",
    .encoder = "libvpx",
    .held_mebibytes = 10,
    .held_bytes_per_pixel = 60,
    .options = "threads=1,cpu-used=2,auto-alt-ref=0,b=1G",
    .layout = FXB_YUVA_420,
    .matrix = FXB_BT601, /* VP8 knows no other */
    .min_side = 1,
    .max_side = 16383,
    .default_crf = 10,
    .max_crf = 63,
    .preset_option = "deadline",
    .default_preset = "good",
    .presets = vpx_presets,
};
/* prores_aw is faster, but refuses odd widths and loses the transfer tag. The finest quantiser
 * (a global_quality of 118) is what the search nearly always finds, and skipping that takes a third
 * of the time. */
static const struct fxb_video_codec prores = {
    .name = "prores",
    .encoder = "prores_ks",
    .options =
        "threads=4,thread_type=frame,flags=+qscale,global_quality=118,profile=4444,vendor=apl0",
    .held_mebibytes = 4,
    .held_bytes_per_pixel = 100,
    .layout = FXB_YUVA_444_10,
    .min_side = 1,
    .max_side = FXB_MAX_SIDE,
};

/* FFmpeg's decoder refuses a smaller picture. */
static const struct fxb_video_codec theora = {
    .name = "theora",
    .encoder = "libtheora",
    .held_mebibytes = 4,
    .held_bytes_per_pixel = 30,
    .options = "flags=+qscale,g=64",
    .layout = FXB_YUV_420,
    .matrix = FXB_BT601, /* Theora knows no other */
    .min_side = 18,
    .max_side = FXB_MAX_SIDE,
    .default_crf = 8,
    .max_crf = 63,
};

static const struct container {
    const char *extension, *muxer;
    bool is_quicktime;
    const struct fxb_video_codec *codecs[4]; /* the default first; ends with NULL */
    const char *options;                     /* of the muxer */
} containers[] = {
    {".mp4", "mp4", true, {&h264, &hevc}, ""},
    {".webm", "webm", false, {&vp9, &vp8}, ""},
    {".mov", "mov", true, {&prores, &h264, &hevc}, ""},
    /* Theora codes a held frame in no bytes, and FFmpeg drops a last page that has none. With a
     * page for each frame, none is left to drop. */
    {".ogv", "ogg", false, {&theora}, "page_duration=1"},
};

static const char *const pixel_formats[] = {
    [FXB_YUV_420] = "yuv420p", [FXB_YUVA_420] = "yuva420p", [FXB_YUVA_444_10] = "yuva444p10le"};

static bool choose_codec(const struct fxb_output *output, const struct container *container,
                         const struct fxb_video_codec **out, struct fxb_error *err)
{
    const char *wanted = output->codec;
    struct fxb_suggestion suggestion = {.typed = wanted};
    for (const struct fxb_video_codec *const *codec = container->codecs; *codec; codec++) {
        if (!wanted || !strcasecmp(wanted, (*codec)->name) ||
            !strcasecmp(wanted, (*codec)->encoder)) {
            *out = *codec;
            return true;
        }
        fxb_suggestion_offer(&suggestion, (*codec)->name);
    }
    fxb_error_set(err, FXB_BAD_INPUT, output->path, 0, "\"%s\" is not a codec for %s", wanted,
                  container->extension);
    return fxb_suggestion_hint(&suggestion, err);
}

static bool add_crf(const struct fxb_output *output, const struct fxb_video_codec *codec,
                    struct fxb_buffer *options, struct fxb_error *err)
{
    if (!codec->max_crf)
        return !output->has_crf || fxb_reject(err, output->path, "%s has no crf", codec->name);
    const double crf = output->has_crf ? output->crf : codec->default_crf;
    const bool is_whole = codec->presets != x26x_presets;
    if (!(crf >= 0 && crf <= codec->max_crf) || (is_whole && crf != floor(crf))) {
        fxb_error_set(err, FXB_BAD_INPUT, output->path, 0, "%g is not a crf of %s", crf,
                      codec->name);
        return fxb_hint(err, "use a %snumber from 0 to %d", is_whole ? "whole " : "",
                        codec->max_crf);
    }
    /* FFmpeg scales 0 to 1180 down to Theora's 64 qualities, of which the last is the best. */
    if (codec == &theora) {
        fxb_buffer_printf(options, ",global_quality=%ld", lround((63.5 - crf) * 1180 / 63));
        return true;
    }
    /* A fraction, since a decimal point would depend on the locale. */
    fxb_buffer_printf(options, ",crf=%ld/100", lround(crf * 100));
    if (codec == &vp8)
        fxb_buffer_printf(options, ",qmin=%ld", lround(crf));
    return true;
}

static bool add_preset(const struct fxb_output *output, const struct fxb_video_codec *codec,
                       struct fxb_buffer *options, struct fxb_error *err)
{
    if (!codec->presets)
        return !output->codec_preset ||
               fxb_reject(err, output->path, "%s has no codec_preset", codec->name);
    if (!output->codec_preset && codec->default_tuning)
        fxb_buffer_printf(options, ",%s", codec->default_tuning);
    const char *wanted = output->codec_preset ? output->codec_preset : codec->default_preset;
    struct fxb_suggestion suggestion = {.typed = wanted};
    for (const char *const *preset = codec->presets; *preset; preset++) {
        if (!strcasecmp(wanted, *preset)) {
            fxb_buffer_printf(options, ",%s=%s", codec->preset_option, *preset);
            return true;
        }
        fxb_suggestion_offer(&suggestion, *preset);
    }
    fxb_error_set(err, FXB_BAD_INPUT, output->path, 0, "\"%s\" is not a codec_preset of %s", wanted,
                  codec->name);
    return fxb_suggestion_hint(&suggestion, err);
}

bool fxb_video_format_choose(struct fxb_arena *arena, const struct fxb_output *output,
                             struct fxb_rate fps, int threads, struct fxb_video_format *out,
                             struct fxb_error *err)
{
    const struct container *container = containers;
    while (!fxb_path_ends_with(output->path, container->extension))
        if (++container == containers + FXB_COUNT(containers))
            return fxb_reject(err, output->path, "a video must end in .mp4, .webm, .mov or .ogv");
    if (!choose_codec(output, container, &out->codec, err))
        return false;

    /* sRGB shares BT.709's primaries. The frames keep sRGB's curve, and the tag says so. */
    struct fxb_buffer options = {0};
    fxb_buffer_printf(&options,
                      "%s,colorspace=%s,color_primaries=bt709,color_trc=iec61966-2-1,"
                      "color_range=tv,chroma_sample_location=center",
                      out->codec->options, out->codec->matrix == FXB_BT709 ? "bt709" : "bt470bg");
    const bool ok =
        add_crf(output, out->codec, &options, err) && add_preset(output, out->codec, &options, err);
    out->hash = fxb_hash_text(options.data, fxb_hash_text(out->codec->encoder, 0));
    if (out->codec == &vp9)
        fxb_buffer_printf(&options, ",threads=%d", MIN(MAX(threads, 2), 16));
    out->encoder_options = fxb_buffer_finish(&options, arena);
    out->pixel_format = pixel_formats[out->codec->layout];
    out->muxer = container->muxer;
    /* The default time scale is milliseconds, in which the clip's length would be rounded. */
    out->muxer_options =
        container->is_quicktime
            ? fxb_format(arena, "movflags=+faststart+write_colr,movie_timescale=%d", fps.num)
            : container->options;
    return ok;
}
