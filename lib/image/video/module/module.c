#include "ffmpeg.h"

__attribute__((constructor)) static void start(void)
{
    av_log_set_level(AV_LOG_QUIET);
}

static void describe(int code, char *text, size_t size)
{
    av_strerror(code, text, size);
}

static bool has_encoder(const char *name)
{
    return avcodec_find_encoder_by_name(name) != NULL;
}

__attribute__((visibility("default"))) const struct fxb_video_module fxb_video_module_table = {
    .version = FXB_VERSION,
    .describe = describe,
    .has_encoder = has_encoder,
    .encoder_open = fxb_encoder_open,
    .encoder_write = fxb_encoder_write,
    .encoder_finish = fxb_encoder_finish,
    .encoder_close = fxb_encoder_close,
    .decoder_open = fxb_decoder_open,
    .decoder_read = fxb_decoder_read,
    .decoder_close = fxb_decoder_close,
};
