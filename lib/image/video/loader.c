#include "image/video/loader.h"

#include "base/module.h"

static struct fxb_module module = {
    "video", .hint = "install libavcodec-dev, libavformat-dev and libswscale-dev and build fxbake "
                     "again, or use .gif, .apng or .webp"};

bool fxb_video_module_load(const char *path, const struct fxb_video_module **out,
                           struct fxb_error *err)
{
    return (*out = fxb_module_table(&module, path, err)) != NULL;
}

bool fxb_video_module_check(int code, const char *path, const char *action, struct fxb_error *err)
{
    if (code >= 0)
        return true;
    char reason[256];
    ((const struct fxb_video_module *)module.table)->describe(code, reason, sizeof reason);
    return fxb_fail(err, path, "cannot %s: %s", action, reason);
}
