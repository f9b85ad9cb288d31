/* The frames of an animation: an animated file, numbered files, the cells of a grid, or a clip of a
 * sprite sheet. */
#ifndef FXB_ASSET_FLIPBOOK_H
#define FXB_ASSET_FLIPBOOK_H

#include "image/reader.h"
#include "json/json.h"

/* One frame: a part of a page; or else a whole file, or a frame of one, that is decoded only when
 * it is shown. */
struct fxb_cel {
    const struct fxb_source *file;
    struct fxb_image_reader *reader;
    int index;
    const struct fxb_image *page;
    int corner[2], size[2]; /* on the page; the size is the upright one */
    int offset[2], full[2]; /* where that part lies in the frame, and the frame's size */
    int turn;       /* 1 if it is stored a quarter turn clockwise, and -1 if the other way */
    double seconds; /* 0 if it does not say */
};

struct fxb_flipbook {
    struct fxb_cel *cels;
    int count;
    double density;       /* its pixels to one of a document's */
    double fps;           /* of its shortest frames; 0 if it does not say */
    const double *starts; /* NULL if all last as long; otherwise of each, and then the end, in
                             frames at that rate */
    bool plays_once, is_premultiplied;
};

#define FXB_FILES_WITH_CLIPS "a sheet's JSON or .atlas file, or an Aseprite file"

/* What to take from a file. Either may be NULL. */
struct fxb_flipbook_part {
    const struct fxb_json *clip, *layer;
};

/* Whether the path is that of a sheet's metadata, a sequence, or a file with several frames. */
bool fxb_path_has_frames(struct fxb_load *load, const char *path);
/* From such a path, or that of a file with layers. */
bool fxb_flipbook_load(struct fxb_load *load, const char *path, struct fxb_flipbook_part part,
                       struct fxb_flipbook *out, struct fxb_error *err);

/* Whether all its frames come from files that store no alpha. It reads those of a sequence. */
bool fxb_flipbook_is_opaque(struct fxb_load *load, const struct fxb_flipbook *book);

struct fxb_cell_grid {
    int cells[2];          /* columns and rows */
    int margin[2], gap[2]; /* round the page, and between cells */
};
/* Row by row. An error has no place yet. */
bool fxb_flipbook_of_grid(struct fxb_arena *arena, const struct fxb_image *page,
                          struct fxb_cell_grid grid, struct fxb_flipbook *out,
                          struct fxb_error *err);

/* Sets `fps` and `starts` from the cels. Lengths that differ only as whole ticks must count as
 * equal. */
void fxb_flipbook_time(struct fxb_arena *arena, struct fxb_flipbook *book);
/* In frames at its rate. */
double fxb_flipbook_length(const struct fxb_flipbook *book);
/* The cel that shows so many such frames after the start. */
int fxb_flipbook_cel_at(const struct fxb_flipbook *book, double frames);
/* The same animation in frames of one length, at most `most`, for which longer ones are repeated.
 */
struct fxb_flipbook fxb_flipbook_even(struct fxb_arena *arena, const struct fxb_flipbook *book,
                                      int most);

/* cel.c */
bool fxb_cel_is_page(const struct fxb_cel *cel);
/* False if it is not certain. */
bool fxb_cel_is_opaque(const struct fxb_cel *cel);
/* The hash of the frame's picture, which takes no decoding. */
uint64_t fxb_cel_hash(const struct fxb_cel *cel);
/* The frame as a picture of its own, so that no filter can reach its neighbours. The arena owns it,
 * unless it is the page. */
bool fxb_cel_cut(struct fxb_arena *arena, const struct fxb_cel *cel, struct fxb_image *out,
                 struct fxb_error *err);

#endif
