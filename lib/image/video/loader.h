/* Loads the video module on first use. */
#ifndef FXB_IMAGE_VIDEO_LOADER_H
#define FXB_IMAGE_VIDEO_LOADER_H

#include "base/error.h"
#include "image/video/module/module.h"

/* Errors name `path`, the file that needs the module. Any thread may call this. */
bool fxb_video_module_load(const char *path, const struct fxb_video_module **out,
                           struct fxb_error *err);
/* Whether a module's function succeeded. `action` completes "cannot ...". */
bool fxb_video_module_check(int code, const char *path, const char *action, struct fxb_error *err);

#endif
