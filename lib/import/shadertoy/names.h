/* The words by which file names, #iChannel lines and parameters name a tab or another feed. */
#ifndef FXB_IMPORT_SHADERTOY_NAMES_H
#define FXB_IMPORT_SHADERTOY_NAMES_H

#include "import/shadertoy/shadertoy.h"

#define FXB_TOY_SEPARATORS " ._-"

/* The files that may lie beside the image: the tabs before it, and Common. */
enum { FXB_TOY_COMMON = FXB_TOY_IMAGE, FXB_TOY_SIBLING_COUNT };
/* The plain stems of each, with spaces between them. */
extern const char *const fxb_toy_tab_words[FXB_TOY_SIBLING_COUNT];

/* "Fire - Buffer A.glsl" gives "firebuffera". */
char *fxb_toy_plain_stem(struct fxb_arena *arena, const char *path);
/* Feeds an input of `tab` from what the value names. False if it is no such word. */
bool fxb_toy_bind_word(struct fxb_arena *arena, int tab, const char *value,
                       struct fxb_toy_input *input);
/* What is wrong with the tab that feeds the input; or NULL. */
const char *fxb_toy_check_tab(const struct fxb_toy_input *input, bool exists);

#endif
