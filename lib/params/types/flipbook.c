/* An image that may be an animation, of which a shader gets every frame at once. */
#include "params/types/image.h"

#include "base/integer.h"

enum { MOST_REPEATS = 64 }; /* of frames that last longer, since each takes a cell */

static bool parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err)
{
    struct fxb_load *load = reading->scope->load;
    if (json->type == FXB_JSON_STRING && json->string[0] != '@' &&
        fxb_path_has_frames(load, fxb_json_path(load->arena, json)))
        return fxb_arg_parse_string(reading, json, arg, err);
    return fxb_image_link_parse(reading, json, arg, err);
}

static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *arg,
                     struct fxb_error *err)
{
    const struct fxb_arg *frames = fxb_arg_named(arg->args, "frames");
    const struct fxb_link *link = arg->data;
    if (frames->is_set && (!link || link->image))
        return fxb_json_reject(err, frames->json, "\"frames\" needs a layer as \"%s\"",
                               arg->param->name);
    const struct fxb_json *clip = fxb_arg_named(arg->args, "clip")->string;
    if (!arg->string)
        return fxb_arg_check_constant(frames, err) &&
               (!clip || fxb_json_reject(err, arg->json ? arg->json : clip,
                                         "\"clip\" needs " FXB_FILES_WITH_CLIPS));
    struct fxb_load *load = reading->scope->load;
    struct fxb_flipbook *book = arg->data = FXB_NEW(load->arena, struct fxb_flipbook, 1);
    if (!fxb_flipbook_load(load, fxb_json_path(load->arena, arg->string),
                           (struct fxb_flipbook_part){.clip = clip}, book, err))
        return fxb_json_blame(err, arg->string);
    *book = fxb_flipbook_even(load->arena, book, MAX(2 * book->count, MOST_REPEATS));
    return true;
}

/* 0 for one picture. */
static int count_frames(const struct fxb_arg *arg)
{
    const struct fxb_flipbook *book = arg->string ? arg->data : NULL;
    return book ? book->count : (int)fxb_arg_named(arg->args, "frames")->value->last[0];
}

static void declare(const struct fxb_arg *arg, struct fxb_interface *interface)
{
    fxb_image_arg_declare(arg, interface);
    fxb_buffer_printf(&interface->text, "uniform vec3 %s_grid;\nconst bool %s_is_grid = %s;\n",
                      arg->stem, arg->stem, count_frames(arg) ? "true" : "false");
}

static bool supply_frames(const struct fxb_arg *arg, struct fxb_supply *supply,
                          struct fxb_error *err)
{
    if (!count_frames(arg))
        return fxb_image_arg_supply(arg, supply, err);
    *FXB_APPEND(supply->inputs->arena, supply->pictures, supply->picture_count) =
        (struct fxb_picture_input){.arg = arg,
                                   .origin = FXB_PICTURE_GRID,
                                   .link = arg->string ? NULL : arg->data,
                                   .book = arg->string ? arg->data : NULL,
                                   .count = count_frames(arg)};
    return true;
}

const struct fxb_param_class fxb_flipbook_class = {
    .name = "flipbook",
    .has_companions = true,
    .definition = FXB_SCHEMA_REF("image"),
    .parse = parse,
    .complete = complete,
    .declare = declare,
    .supply = supply_frames,
};
