#include "import/shadertoy/names.h"

#include "base/path.h"

#include <ctype.h>
#include <string.h>

char *fxb_toy_plain_stem(struct fxb_arena *arena, const char *path)
{
    char *stem = fxb_path_stem(arena, path), *to = stem;
    for (const char *from = stem; *from; from++)
        if (!strchr(FXB_TOY_SEPARATORS, *from))
            *to++ = (char)tolower((unsigned char)*from);
    *to = '\0';
    return stem;
}

const char *const fxb_toy_tab_words[FXB_TOY_SIBLING_COUNT] = {
    "buffera bufa", "bufferb bufb", "bufferc bufc", "bufferd bufd", "cubea", "common"};

bool fxb_toy_bind_word(struct fxb_arena *arena, int tab, const char *value,
                       struct fxb_toy_input *input)
{
    for (enum fxb_toy_feed feed = 0; feed < FXB_TOY_FEED_COUNT; feed++) {
        if (fxb_toy_feed_names[feed] && strcasecmp(value, fxb_toy_feed_names[feed]) == 0) {
            input->feed = feed;
            return true;
        }
    }
    const struct fxb_token word = {.text =
                                       fxb_is_path(value) ? "" : fxb_toy_plain_stem(arena, value)};
    for (int i = 0; i < FXB_TOY_TAB_COUNT; i++) {
        if ((i == tab && fxb_token_is(&word, "self")) ||
            (i < FXB_TOY_IMAGE && fxb_token_among(&word, fxb_toy_tab_words[i]))) {
            fxb_toy_feed_from_tab(input, i);
            return true;
        }
    }
    return false;
}

const char *fxb_toy_check_tab(const struct fxb_toy_input *input, bool exists)
{
    if (input->feed != FXB_TOY_TAB)
        return NULL;
    if (input->tab == FXB_TOY_IMAGE)
        return "the image cannot read itself; move its code to a buffer";
    return exists ? NULL : "no file beside the image is that tab";
}
