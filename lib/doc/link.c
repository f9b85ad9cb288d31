/* The image that a mask or a parameter reads: a file, a layer object or "@name". */
#include "doc/build.h"

#include "asset/flipbook.h"
#include "asset/image_store.h"

/* An animation is played by an image layer, which has the frames' size unless it is placed. */
static bool play_file(struct fxb_build *build, const struct fxb_json **json, struct fxb_link *link,
                      struct fxb_error *err)
{
    struct fxb_arena *arena = build->arena;
    const struct fxb_json *path = *json, *empty = fxb_json_new(arena, FXB_JSON_OBJECT, path);
    struct fxb_flipbook book;
    if (!fxb_flipbook_load(build->load, fxb_json_path(arena, path), (struct fxb_flipbook_part){0},
                           &book, err))
        return fxb_json_blame(err, path);
    struct fxb_json *rect = fxb_json_new(arena, FXB_JSON_ARRAY, path);
    for (int i = 0; i < 4; i++)
        fxb_json_add(
            arena, rect, NULL,
            fxb_json_new_number(arena, i < 2 ? 0 : book.cels->full[i - 2] / book.density, path));
    link->is_opaque = fxb_flipbook_is_opaque(build->load, &book);
    *json = fxb_json_with(arena, empty, "effect", fxb_json_new_string(arena, "image", path));
    *json = fxb_json_with(arena, *json, "params", fxb_json_with(arena, empty, "image", path));
    *json = fxb_json_with(arena, *json, "rect", link->is_placed ? NULL : rect);
    return true;
}

bool fxb_link_parse(struct fxb_build *build, struct fxb_layer *reader, const struct fxb_json *json,
                    bool is_placed, struct fxb_link *link, struct fxb_error *err)
{
    *link = (struct fxb_link){.is_placed = is_placed, .json = json};
    if (json->type == FXB_JSON_STRING && json->string[0] != '@' &&
        fxb_path_has_frames(build->load, fxb_json_path(build->arena, json)) &&
        !play_file(build, &json, link, err))
        return false;
    if (fxb_json_given(json, "repeat")) {
        /* The picture is a group of all the copies. */
        struct fxb_json *list = fxb_json_new(build->arena, FXB_JSON_ARRAY, json);
        fxb_json_add(build->arena, list, NULL, json);
        json = fxb_json_with(build->arena, fxb_json_new(build->arena, FXB_JSON_OBJECT, json),
                             "layers", list);
    }
    if (json->type == FXB_JSON_OBJECT)
        return fxb_layer_parse(build, json, reader, false, &link->layer, err);
    if (json->type != FXB_JSON_STRING)
        return fxb_json_reject(err, json, "expected an image: a path, a layer or \"@name\"");
    return json->string[0] == '@' ||
           fxb_image_load(build->load, fxb_json_path(build->arena, json), &link->image, err) ||
           fxb_json_blame(err, json);
}
