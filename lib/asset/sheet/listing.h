/* The frames and clips that a file lists, whatever its format. */
#ifndef FXB_ASSET_SHEET_LISTING_H
#define FXB_ASSET_SHEET_LISTING_H

#include "asset/flipbook.h"

struct fxb_listed_frame {
    const char *name; /* NULL in an animated file */
    struct fxb_cel cel;
    const void *written; /* for `complete` */
};

/* Either a list of frames' names, or a tag. */
struct fxb_listed_clip {
    struct fxb_tag tag;
    const struct fxb_json *names;
    double fps;
};

struct fxb_sheet_listing {
    struct fxb_load *load;
    struct fxb_listed_frame *frames;
    int frame_count;
    bool is_in_order; /* otherwise they play in the order of their names */
    struct fxb_listed_clip *clips;
    int clip_count;
    struct fxb_flipbook book; /* what holds for every clip */
    /* May be NULL. Fills in a frame once it is wanted, so that only its own page is read. */
    bool (*complete)(struct fxb_load *load, struct fxb_listed_frame *frame, struct fxb_error *err);
};

/* TexturePacker's JSON, which Aseprite's, Phaser's and ours are too. */
bool fxb_sheet_list_json(struct fxb_sheet_listing *listing, const char *path,
                         struct fxb_error *err);
/* libGDX's and Spine's. */
bool fxb_sheet_list_atlas(struct fxb_sheet_listing *listing, const char *path,
                          struct fxb_error *err);
bool fxb_sheet_list_reader(struct fxb_sheet_listing *listing, const struct fxb_source *file,
                           struct fxb_image_reader *reader, struct fxb_error *err);
/* With no name, the first clip that lists its frames, or else all frames. */
bool fxb_sheet_take_clip(struct fxb_sheet_listing *listing, const struct fxb_json *name,
                         struct fxb_flipbook *out, struct fxb_error *err);
bool fxb_sheet_take_tag(struct fxb_sheet_listing *listing, const struct fxb_tag *tag,
                        struct fxb_flipbook *out, struct fxb_error *err);

/* Loads the cel's page, and checks that the cel fits it. An error about the cel has no place yet.
 * `sheet` is the path of the file that names the page. */
bool fxb_sheet_find_page(struct fxb_load *load, const char *sheet, const char *page,
                         struct fxb_cel *cel, struct fxb_error *err);

#endif
