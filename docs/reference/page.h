/* The page that is being generated. Paths are relative to docs/. */
#ifndef FXB_DOCS_PAGE_H
#define FXB_DOCS_PAGE_H

#include "json/json.h"

extern struct fxb_load load;
extern struct fxb_buffer page;
extern bool is_checking; /* pages are compared with those on disk, and not written */
extern bool is_stale;    /* the check has found a difference */

#define say(...) fxb_buffer_printf(&page, __VA_ARGS__)

/* Ends the program with the error, unless `ok`. */
void need(bool ok, const struct fxb_error *err);
void begin_page(const char *title);
/* `way_to_docs` leads from the page's folder to docs/. A missing picture fails the check. */
void say_picture(const char *name, const char *path, const char *way_to_docs);
void end_page(const char *path);

#endif
