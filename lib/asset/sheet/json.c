/* Other tools add keys, so unknown ones are let be. */
#include "asset/sheet/listing.h"

#include "base/integer.h"
#include "base/limits.h"

#include <math.h>
#include <string.h>

struct written {
    const struct fxb_json *frame, *meta;
};

static bool member(const struct fxb_json *object, const char *key, enum fxb_json_type type,
                   const struct fxb_json **out, struct fxb_error *err)
{
    *out = fxb_json_get(object, key);
    if (!*out)
        return fxb_json_reject(err, object, "a sprite sheet needs \"%s\" here", key);
    return fxb_json_expect(*out, type, err);
}

/* `keys` is "xy" or "wh". Without the box, `out` stays as it is. */
static bool read_pair(const struct fxb_json *box, const char *keys, int out[2],
                      struct fxb_error *err)
{
    for (int axis = 0; box && axis < 2; axis++) {
        const struct fxb_json *json;
        if (!member(box, (char[]){keys[axis], '\0'}, FXB_JSON_NUMBER, &json, err))
            return false;
        if (json->number < 0 || json->number > FXB_MAX_SIDE || json->number != floor(json->number))
            return fxb_json_reject(err, json, "expected a whole number from 0 to %d", FXB_MAX_SIDE);
        out[axis] = (int)json->number;
    }
    return true;
}

/* Aseprite writes some numbers as strings, and TexturePacker its scale. */
static double number_in(struct fxb_arena *arena, const struct fxb_json *object, const char *key)
{
    const struct fxb_json *json = fxb_json_get(object, key);
    if (fxb_json_is(json, FXB_JSON_STRING))
        json = fxb_json_argument(arena, key, json->string);
    return json ? json->number : 0;
}

static const char *string_in(const struct fxb_json *object, const char *key)
{
    const struct fxb_json *json = fxb_json_get(object, key);
    return fxb_json_is(json, FXB_JSON_STRING) ? json->string : "";
}

static bool complete(struct fxb_load *load, struct fxb_listed_frame *frame, struct fxb_error *err)
{
    const struct written *written = frame->written;
    const struct fxb_json *json = written->frame, *image, *box,
                          *trim = fxb_json_get(json, "spriteSourceSize");
    struct fxb_cel *cel = &frame->cel;
    int content[2] = {FXB_MAX_SIDE, FXB_MAX_SIDE};
    cel->turn = number_in(load->arena, json, "rotated") != 0;
    cel->seconds = fmin(fmax(number_in(load->arena, json, "duration"), 0), 1e9) / 1000;
    if (!member(written->meta, "image", FXB_JSON_STRING, &image, err) ||
        !member(json, "frame", FXB_JSON_OBJECT, &box, err) ||
        !read_pair(box, "xy", cel->corner, err) || !read_pair(box, "wh", cel->size, err) ||
        !read_pair(box, "wh", cel->full, err) ||
        !read_pair(fxb_json_get(json, "sourceSize"), "wh", cel->full, err) ||
        !read_pair(trim, "xy", cel->offset, err) ||
        (fxb_json_get(trim, "w") && !read_pair(trim, "wh", content, err)))
        return false;
    /* Aseprite's inner padding is part of the frame's rectangle. */
    const int padding = cel->size[0] - content[0];
    const bool is_padded = padding > 0 && padding % 2 == 0 && padding == cel->size[1] - content[1];
    for (int axis = 0; is_padded && axis < 2; axis++) {
        cel->corner[axis] += padding / 2;
        cel->size[axis] = content[axis];
    }
    return fxb_sheet_find_page(load, image->source->path, fxb_json_slashed(load->arena, image), cel,
                               err) ||
           fxb_json_blame(err, cel->page ? box : image);
}

static bool add_frames(struct fxb_sheet_listing *listing, const char *path,
                       const struct fxb_json *frames, const struct fxb_json *meta,
                       struct fxb_error *err)
{
    struct fxb_arena *arena = listing->load->arena;
    if (!frames || frames->count <= 0)
        return fxb_reject(err, path, "this is not a sprite sheet's JSON: it lists no \"frames\"");
    struct written *written = FXB_NEW(arena, struct written, frames->count);
    for (int i = 0; i < frames->count; i++) {
        const struct fxb_json *json = frames->items[i], *name;
        const bool is_hash = frames->type == FXB_JSON_OBJECT;
        if (!is_hash && !member(json, "filename", FXB_JSON_STRING, &name, err))
            return false;
        written[i] = (struct written){json, meta};
        *FXB_APPEND(arena, listing->frames, listing->frame_count) =
            (struct fxb_listed_frame){is_hash ? json->key : name->string, .written = &written[i]};
    }
    const double scale = number_in(arena, meta, "scale");
    listing->book.density = scale > 1e-6 ? scale : 1;
    listing->book.is_premultiplied = strstr(string_in(meta, "alpha"), "premultiplied");
    return true;
}

/* Ours are objects that hold their frames' names; TexturePacker's are just the names. Phaser's lie
 * in an array. */
static bool add_clips(struct fxb_sheet_listing *listing, const struct fxb_json *clips,
                      struct fxb_error *err)
{
    struct fxb_arena *arena = listing->load->arena;
    for (int i = 0; clips && i < clips->count; i++) {
        const struct fxb_json *json = clips->items[i], *loop = fxb_json_get(json, "loop");
        struct fxb_listed_clip *clip = FXB_APPEND(arena, listing->clips, listing->clip_count);
        const bool is_phasers = clips->type == FXB_JSON_ARRAY;
        *clip =
            (struct fxb_listed_clip){{is_phasers ? string_in(json, "key") : json->key,
                                      .passes = is_phasers ? number_in(arena, json, "repeat") == 0
                                                           : loop && loop->number == 0},
                                     json,
                                     number_in(arena, json, is_phasers ? "frameRate" : "fps")};
        if (json->type != FXB_JSON_ARRAY &&
            !member(json, "frames", FXB_JSON_ARRAY, &clip->names, err))
            return false;
    }
    return true;
}

static int index_in(struct fxb_arena *arena, const struct fxb_json *object, const char *key)
{
    return (int)fmin(fmax(number_in(arena, object, key), 0), FXB_MAX_FRAMES);
}

/* Our pages each count from 0, and a tag may go on from the page before. */
static void add_tags(struct fxb_sheet_listing *listing, const struct fxb_json *tags, int first)
{
    struct fxb_arena *arena = listing->load->arena;
    for (int i = 0; tags && i < tags->count; i++) {
        const struct fxb_json *json = tags->items[i];
        const char *direction = string_in(json, "direction");
        const struct fxb_tag tag = {string_in(json, "name"),
                                    first + index_in(arena, json, "from"),
                                    first + index_in(arena, json, "to"),
                                    strstr(direction, "reverse") != NULL,
                                    strstr(direction, "pingpong") != NULL,
                                    index_in(arena, json, "repeat")};
        struct fxb_tag *last =
            listing->clip_count ? &listing->clips[listing->clip_count - 1].tag : NULL;
        if (!i && last && strcmp(last->name, tag.name) == 0)
            last->last = tag.last;
        else
            FXB_APPEND(arena, listing->clips, listing->clip_count)->tag = tag;
    }
}

static bool add_file(struct fxb_sheet_listing *listing, const char *path,
                     const struct fxb_json **meta, struct fxb_error *err)
{
    const struct fxb_json *file;
    if (!fxb_json_load(listing->load, path, &file, err))
        return false;
    const struct fxb_json *pages = fxb_json_get(file, "textures");
    const int first = listing->frame_count;
    *meta = fxb_json_get(file, "meta");
    for (int i = 0; pages && i < pages->count; i++)
        if (!add_frames(listing, path, fxb_json_get(pages->items[i], "frames"), pages->items[i],
                        err))
            return false;
    if (listing->frame_count == first &&
        !(add_frames(listing, path, fxb_json_get(file, "frames"), *meta, err) &&
          member(file, "meta", FXB_JSON_OBJECT, meta, err)))
        return false;
    const struct fxb_json *tags = fxb_json_get(*meta, "frameTags");
    listing->is_in_order |= tags || strstr(string_in(*meta, "app"), "aseprite");
    add_tags(listing, tags, first);
    return add_clips(listing, fxb_json_get(*meta, "clips"), err) &&
           add_clips(listing, fxb_json_get(file, "animations"), err) &&
           add_clips(listing, fxb_json_get(file, "anims"), err);
}

bool fxb_sheet_list_json(struct fxb_sheet_listing *listing, const char *path, struct fxb_error *err)
{
    const struct fxb_json *meta, *other_meta;
    listing->complete = complete;
    if (!add_file(listing, path, &meta, err))
        return false;
    const struct fxb_json *others = fxb_json_get(meta, "related_multi_packs");
    for (int i = 0; others && i < others->count; i++)
        if (!fxb_json_expect(others->items[i], FXB_JSON_STRING, err) ||
            !add_file(listing, fxb_json_path(listing->load->arena, others->items[i]), &other_meta,
                      err) ||
            !fxb_load_has_room(listing->load, err))
            return fxb_json_blame(err, others->items[i]);
    return true;
}
