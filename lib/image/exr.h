/* OpenEXR files, through OpenEXR's C core. */
#ifndef FXB_IMAGE_EXR_H
#define FXB_IMAGE_EXR_H

#include "image/picture.h"

#define FXB_EXR_MAGIC "\x76\x2F\x31\x01"

/* Fills the empty `file` with half RGBA, ZIP-compressed. The picture is of half floats. */
bool fxb_exr_encode(const struct fxb_picture *picture, const struct fxb_picture_options *options,
                    struct fxb_pool *pool, struct fxb_buffer *file, struct fxb_error *err);
/* The offset of the room for a provenance record, while that is blank; otherwise 0. */
size_t fxb_exr_blank_record(struct fxb_bytes file);

/* Appends its format in words: "half RGBA EXR". */
void fxb_exr_describe(struct fxb_bytes file, struct fxb_buffer *text);

/* Which of a pixel's four channels has this name, or -1. Y counts as red. */
int fxb_exr_channel_index(const char *name);

#endif
