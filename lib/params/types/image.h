/* What images, flipbooks and cells share. The `data` of one that is set is its link; or, if it has
 * a `string`, its playback or a flipbook's frames. */
#ifndef FXB_PARAMS_TYPES_IMAGE_H
#define FXB_PARAMS_TYPES_IMAGE_H

#include "params/class.h"

/* An animated image's files, with the parameters that come with it. */
struct fxb_playback {
    struct fxb_flipbook book;
    struct fxb_value *shown; /* a cel's index, or -1 while it is clear */
};

/* image.c: these three are its class's. */
bool fxb_image_arg_parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                         struct fxb_arg *arg, struct fxb_error *err);
void fxb_image_arg_declare(const struct fxb_arg *arg, struct fxb_interface *interface);
bool fxb_image_arg_supply(const struct fxb_arg *arg, struct fxb_supply *supply,
                          struct fxb_error *err);
/* For one file or a layer. */
bool fxb_image_link_parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                          struct fxb_arg *arg, struct fxb_error *err);
/* Sets the argument to pixels that no file holds. */
void fxb_image_arg_set(struct fxb_arena *arena, struct fxb_arg *arg, const struct fxb_image *image);

/* playback.c: loads the files, once the parameters that come with the image are read. */
bool fxb_playback_parse(const struct fxb_arg_reading *reading, struct fxb_arg *image,
                        struct fxb_error *err);
#endif
