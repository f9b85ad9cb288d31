#include "page.h"

#include <stdio.h>
#include <string.h>

struct fxb_load load;
struct fxb_buffer page;
bool is_checking, is_stale;

void need(bool ok, const struct fxb_error *err)
{
    if (!ok)
        fxb_fatal(fxb_error_text(err));
}

void begin_page(const char *title)
{
    say("<!-- docs/update generates this page. -->\n# %s\n\n", title);
}

void say_picture(const char *name, const char *path, const char *way_to_docs)
{
    say("![%s](%s%s)\n", name, way_to_docs, path);
    if (is_checking && !fxb_file_exists(path)) {
        fprintf(stderr, "docs/%s is missing; run `docs/update pictures`\n", path);
        is_stale = true;
    }
}

void end_page(const char *path)
{
    const char *text = fxb_buffer_finish(&page, load.arena);
    const struct fxb_source *old;
    struct fxb_error err;
    if (fxb_load_text(&load, path, &old, &err) && strcmp(old->bytes, text) == 0)
        return;
    if (is_checking) {
        fprintf(stderr, "docs/%s is stale; run docs/update\n", path);
        is_stale = true;
        return;
    }
    FILE *file = fopen(path, "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fxb_fatal(fxb_format(load.arena, "cannot write docs/%s", path));
}
