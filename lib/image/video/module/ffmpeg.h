/* Inside the video module. module.h describes the functions. */
#ifndef FXB_IMAGE_VIDEO_MODULE_FFMPEG_H
#define FXB_IMAGE_VIDEO_MODULE_FFMPEG_H

#include "module.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

int fxb_encoder_open(const struct fxb_encoder_params *encoding, struct fxb_encoder **out);
int fxb_encoder_write(struct fxb_encoder *encoder, const uint8_t *planes);
int fxb_encoder_finish(struct fxb_encoder *encoder);
void fxb_encoder_close(struct fxb_encoder *encoder);

int fxb_decoder_open(const void *bytes, size_t size, const char *demuxer,
                     struct fxb_decoding *found, struct fxb_decoder **out);
int fxb_decoder_read(struct fxb_decoder *decoder, int index, const uint8_t **pixels);
void fxb_decoder_close(struct fxb_decoder *decoder);

#endif
