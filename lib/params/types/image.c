/* A picture: a file, an animation, a layer, or what lies beneath. */
#include "params/types/image.h"

static bool define(struct fxb_arena *arena, const struct fxb_written_param *written,
                   struct fxb_param *param, struct fxb_error *err)
{
    (void)arena;
    (void)err;
    param->has_companions = written->animated;
    return true;
}

bool fxb_image_arg_parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                         struct fxb_arg *arg, struct fxb_error *err)
{
    if (arg->param->has_companions && json->type == FXB_JSON_STRING && json->string[0] != '@')
        return fxb_arg_parse_string(reading, json, arg, err);
    return fxb_image_link_parse(reading, json, arg, err);
}

bool fxb_image_link_parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                          struct fxb_arg *arg, struct fxb_error *err)
{
    const struct fxb_param *param = arg->param;
    struct fxb_link *link = arg->data = fxb_arg_link(reading, json, param->placed, err);
    if (!link)
        return false;
    link->encoding = param->encoding;
    link->flip = param->flip;
    link->is_map = param->encoding == FXB_ENCODING_STRAIGHT && !reading->owner->is_imported;
    return true;
}

void fxb_image_arg_set(struct fxb_arena *arena, struct fxb_arg *arg, const struct fxb_image *image)
{
    struct fxb_link *link = arg->data = FXB_NEW(arena, struct fxb_link, 1);
    *link = (struct fxb_link){.image = image, .encoding = arg->param->encoding};
    arg->is_set = true;
}

static void set_fallback(struct fxb_arena *arena, struct fxb_arg *arg)
{
    struct fxb_image *image = FXB_NEW(arena, struct fxb_image, 1);
    *image = (struct fxb_image){1, 1, arg->param->fallback,
                                .hash = fxb_hash(arg->param->fallback, 4, 1)};
    fxb_image_arg_set(arena, arg, image);
}

static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *arg,
                     struct fxb_error *err)
{
    const struct fxb_arg_owner *owner = reading->owner;
    if (arg->is_set)
        return !arg->param->has_companions || fxb_playback_parse(reading, arg, err);
    if (arg->param->beneath && owner->has_beneath)
        arg->reads_beneath = true;
    else if (arg->param->fallback)
        set_fallback(reading->scope->arena, arg);
    else if (owner->is_imported)
        fxb_load_notice(reading->scope->load, "%s: the image \"%s\" is not set, so it reads white",
                        owner->effect_name, arg->param->name);
    return true;
}

void fxb_image_arg_declare(const struct fxb_arg *arg, struct fxb_interface *interface)
{
    struct fxb_buffer *glsl = &interface->text;
    if (!arg->param->uniform)
        fxb_buffer_printf(glsl, "uniform sampler2D %s;\n", arg->stem);
    fxb_buffer_printf(glsl, "uniform vec2 %s_size;\nconst bool %s_set = %s;\n", arg->stem,
                      arg->stem, arg->is_set ? "true" : "false");
}

bool fxb_image_arg_supply(const struct fxb_arg *arg, struct fxb_supply *supply,
                          struct fxb_error *err)
{
    struct fxb_picture_input *picture =
        FXB_APPEND(supply->inputs->arena, supply->pictures, supply->picture_count);
    picture->arg = arg;
    if (!arg->is_set) {
        picture->origin = arg->reads_beneath ? FXB_PICTURE_BENEATH : FXB_PICTURE_WHITE;
    } else if (!arg->string) {
        picture->origin = FXB_PICTURE_LINK;
        picture->link = arg->data;
    } else {
        const struct fxb_playback *playback = arg->data;
        double shown;
        if (!fxb_value_at(playback->shown, supply->nominal, &shown, err))
            return false;
        picture->origin = shown < 0 ? FXB_PICTURE_CLEAR : FXB_PICTURE_CEL;
        picture->book = &playback->book;
        picture->cel = (int)shown;
    }
    return true;
}

const struct fxb_param_class fxb_image_class = {
    .name = "image",
    .define = define,
    .definition = "{'anyOf': [" FXB_SCHEMA_REF("expression") ", " FXB_SCHEMA_REF("layer") "]}",
    .parse = fxb_image_arg_parse,
    .complete = complete,
    .declare = fxb_image_arg_declare,
    .supply = fxb_image_arg_supply,
};
