/* A uniform's hints, as its parameter's range, type and sampling. */
#include "import/godot/godot.h"
#include "params/class.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* False unless it is a plain number. */
static bool read_number(struct fxb_token *token, double *out)
{
    const bool is_negative = fxb_token_is(token, "-");
    *out = strtod(token[is_negative].text, NULL) * (is_negative ? -1 : 1);
    return token[is_negative].kind == FXB_TOKEN_NUMBER &&
           fxb_token_among(token + is_negative + 1, ", )") && isfinite(*out);
}

/* Godot lets a default lie outside its range. */
static void set_range(struct fxb_param *param, double least, double most)
{
    if (param->size != 1 || !fxb_json_is(param->def, FXB_JSON_NUMBER) || least >= most)
        return;
    param->min = fmin(least, param->def->number);
    param->max = fmax(most, param->def->number);
}

static void read_range(struct fxb_token *open, struct fxb_param *param)
{
    struct fxb_token *comma = fxb_token_until(open + 1, ",");
    double least, most;
    if (fxb_token_is(comma, ",") && read_number(open + 1, &least) && read_number(comma + 1, &most))
        set_range(param, least, most);
}

static void make_color(const struct fxb_glsl_adapter *adapter, bool has_default,
                       struct fxb_param *param)
{
    if (param->size != 3 && param->size != 4)
        return;
    struct fxb_json *color = fxb_json_new(adapter->load->arena, FXB_JSON_ARRAY, param->def);
    for (int i = 0; i < 4; i++) {
        const struct fxb_json *part = has_default && i < param->def->count
                                          ? param->def->items[i]
                                          : fxb_adapter_json(adapter, "%d", i == 3);
        if (part->number < 0 || part->number > (i == 3 ? 1 : FXB_ADAPTER_BRIGHTEST))
            return;
        fxb_json_add(adapter->load->arena, color, NULL, part);
    }
    param->type = &fxb_color_class;
    param->max = FXB_ADAPTER_BRIGHTEST;
    param->def = color;
}

static void apply_to_image(const struct fxb_token *hint, struct fxb_param *param)
{
    static const uint8_t clear[4] = {0}, flat[] = {128, 128, 255, 255};
    if (strncmp(hint->text, "filter_", 7) == 0)
        param->sampling.filter = strstr(hint->text, "nearest")  ? FXB_FILTER_NEAREST
                                 : strstr(hint->text, "mipmap") ? FXB_FILTER_MIPMAP
                                                                : FXB_FILTER_LINEAR;
    if (fxb_token_is(hint, "repeat_enable"))
        param->sampling.wrap[0] = param->sampling.wrap[1] = FXB_WRAP_REPEAT;
    param->beneath |= fxb_token_is(hint, "hint_screen_texture");
    param->fallback = fxb_token_is(hint, "hint_default_white")         ? fxb_opaque_white
                      : fxb_token_is(hint, "hint_default_black")       ? fxb_opaque_black
                      : fxb_token_is(hint, "hint_default_transparent") ? clear
                      : fxb_token_is(hint, "hint_normal")              ? flat
                                                                       : param->fallback;
}

void fxb_godot_apply_hints(const struct fxb_godot *godot)
{
    const struct fxb_glsl_adapter *adapter = &godot->sprite.adapter;
    struct fxb_signature *signature = &adapter->effect->signature;
    for (const struct fxb_godot_hints *hints = godot->hints;
         hints < godot->hints + godot->hint_count; hints++) {
        const struct fxb_param *found = fxb_param_find(signature, hints->name);
        if (!found)
            continue;
        struct fxb_param *param = &signature->params[found - signature->params];
        param->beneath = false;
        for (struct fxb_token *hint = hints->first; hint < hints->end; hint++) {
            if (param->type == &fxb_image_class)
                apply_to_image(hint, param);
            else if (fxb_token_is(hint, "source_color"))
                make_color(adapter, hints->has_default, param);
            else if (fxb_token_is(hint, "hint_range") && fxb_token_is(hint + 1, "("))
                read_range(hint + 1, param);
        }
    }
}
