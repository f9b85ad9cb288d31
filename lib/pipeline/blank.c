#include "pipeline/blank.h"

#include "doc/scene.h"
#include "params/class.h"

#include <string.h>

enum { LONGEST_LIST = 600 }; /* characters, so that the notice keeps its end */

static bool has_shader(const struct fxb_scene *scene)
{
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        if (layer->used ? has_shader(layer->used) : layer->effect && layer->effect->is_imported)
            return true;
    }
    return false;
}

enum fxb_blank fxb_blank_start(const struct fxb_clip *clip, int count)
{
    /* A part of an effect, or one end of a sweep, may well be empty. */
    const bool is_whole = count == clip->scene->settings.frames && !clip->is_swept;
    return is_whole || has_shader(clip->scene) ? FXB_BLANK_UNSEEN : FXB_BLANK_NO;
}

void fxb_blank_add(enum fxb_blank *blank, const uint8_t *pixels, int width, int height)
{
    if (*blank == FXB_BLANK_NO)
        return;
    const bool is_black = !pixels[0] && !pixels[1] && !pixels[2] &&
                          memcmp(pixels, pixels + 4, 4 * ((size_t)width * (size_t)height - 1)) == 0;
    const enum fxb_blank frame = is_black && pixels[3] ? FXB_BLANK_BLACK : FXB_BLANK_CLEAR;
    /* A fade through black is a picture. */
    const bool is_same = *blank == FXB_BLANK_UNSEEN || *blank == frame;
    *blank = is_black && is_same && pixels[3] % 255 == 0 ? frame : FXB_BLANK_NO;
}

/* A colour of three channels has a fourth, which the shader does not see. */
static bool is_left_at_zero(const struct fxb_arg *arg)
{
    const struct fxb_param *param = arg->param;
    bool is_zero = param->is_read && param->type != &fxb_image_class && arg->is_default &&
                   arg->value->is_constant;
    for (int i = 0; is_zero && i < arg->value->size && (!i || i < param->size); i++)
        is_zero = arg->value->last[i] == 0;
    return is_zero;
}

struct list {
    struct fxb_arena *arena;
    struct fxb_map named;
    struct fxb_buffer text;
    int left_out;
};

static void list_zeros(const struct fxb_scene *scene, struct list *list)
{
    for (int i = 0; i < scene->all_count; i++) {
        const struct fxb_layer *layer = scene->all_layers[i];
        if (layer->used)
            list_zeros(layer->used, list);
        for (int j = 0; j < layer->args.arg_count; j++) {
            const char *name = layer->args.args[j].param->name;
            if (!is_left_at_zero(&layer->args.args[j]) || fxb_map_get(&list->named, name))
                continue;
            fxb_map_put(&list->named, list->arena, name, list);
            if (list->text.size < LONGEST_LIST)
                fxb_buffer_printf(&list->text, "%s%s", list->text.size ? ", " : "", name);
            else
                list->left_out++;
        }
    }
}

void fxb_blank_report(enum fxb_blank blank, const struct fxb_clip *clip, struct fxb_load *load)
{
    if (blank != FXB_BLANK_CLEAR && blank != FXB_BLANK_BLACK)
        return;
    struct list list = {.arena = load->arena};
    list_zeros(clip->scene, &list);
    if (list.left_out)
        fxb_buffer_printf(&list.text, " and %d more", list.left_out);
    const char *frames = strcmp(clip->name, "default") == 0
                             ? "every frame"
                             : fxb_format(load->arena, "every frame of \"%s\"", clip->name);
    if (list.text.size)
        fxb_load_notice(load, "%s is %s; these uniforms are left at zero: %s", frames,
                        blank == FXB_BLANK_CLEAR ? "clear" : "black", list.text.data);
    else if (blank == FXB_BLANK_CLEAR)
        fxb_load_notice(load, "%s is clear", frames);
    fxb_buffer_free(&list.text);
}
