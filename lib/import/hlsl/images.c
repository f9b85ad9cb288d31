/* Textures and samplers. Every sampler becomes one struct that holds its state and its image in
 * all three shapes, so tex2D, texCUBE and Sample all take it; what is not used is optimised away.
 */
#include "import/hlsl/hlsl.h"

#include <stdlib.h>
#include <string.h>

/* SPIRV-Cross names a GLSL sampler by this, its texture and its state. */
#define COMBINED "SPIRV_Cross_Combinedfx_t"

enum { MOST_IMAGES = 256 };

static struct fxb_hlsl_states states_of(struct fxb_arena *arena,
                                        const struct fxb_hlsl_variable *sampler)
{
    struct fxb_hlsl_states states = {0};
    struct fxb_token *open = sampler->value ? fxb_token_until(sampler->value, "{;") : NULL;
    if (open && fxb_token_is(open, "{"))
        fxb_hlsl_read_states(arena, open, &states);
    return states;
}

static int add_image(struct fxb_hlsl *hlsl, const struct fxb_hlsl_variable *variable, int order)
{
    *FXB_APPEND(hlsl->arena, hlsl->images, hlsl->image_count) =
        (struct fxb_hlsl_image){.variable = variable, .slot = variable->slot, .order = order};
    return hlsl->image_count - 1;
}

static void add_sampler(struct fxb_hlsl *hlsl, const struct fxb_hlsl_variable *variable)
{
    const struct fxb_hlsl_states states = states_of(hlsl->arena, variable);
    const struct fxb_token *texture = fxb_hlsl_state(&states, "texture");
    int index = 0;
    for (; index < hlsl->image_count; index++) {
        const struct fxb_hlsl_variable *other = hlsl->images[index].variable;
        if (texture ? fxb_token_is(texture, other->name->text)
                    : variable->slot >= 0 && other->slot == variable->slot)
            break;
    }
    if (index == hlsl->image_count)
        add_image(hlsl, variable, hlsl->sampler_count);
    struct fxb_hlsl_image *image = &hlsl->images[index];
    image->slot = image->slot < 0 ? variable->slot : image->slot;
    image->order = image->order < hlsl->sampler_count ? image->order : hlsl->sampler_count;
    *FXB_APPEND(hlsl->arena, hlsl->samplers, hlsl->sampler_count) =
        (struct fxb_hlsl_sampler){variable, index};
}

/* For a pass with no pixel shader. It is the last sampler. */
static void add_sprite_sampler(struct fxb_hlsl *hlsl)
{
    static struct fxb_token name = {"sprite", "sprite", .kind = FXB_TOKEN_WORD};
    static const struct fxb_hlsl_variable sprite = {.name = &name, .semicolon = &name, .slot = 0};
    add_sampler(hlsl, &sprite);
}

struct alias {
    const struct fxb_token *name;
    const char *replacement;
    int hidden_in; /* the number of a statement outside all brackets, from 1 */
};

static void add_alias(struct fxb_arena *arena, struct fxb_map *aliases,
                      const struct fxb_hlsl_variable *global, const char *replacement)
{
    struct alias *alias = FXB_NEW(arena, struct alias, 1);
    *alias = (struct alias){.name = global->name, .replacement = replacement};
    fxb_map_put(aliases, arena, global->name->text, alias);
}

/* A parameter or local of the same name hides a global to the end of its function. */
static void replace_mentions(struct fxb_token *token, const struct fxb_map *aliases)
{
    for (int statement = 1; token->kind != FXB_TOKEN_END; token++) {
        statement += !token->depth && fxb_token_among(token, "} ;");
        struct alias *alias = fxb_map_get(aliases, token->text);
        if (!alias || token == alias->name || fxb_token_is(token - 1, ".") ||
            token[1].kind == FXB_TOKEN_WORD)
            continue;
        const bool is_declared =
            (token[-1].kind == FXB_TOKEN_WORD && !fxb_token_among(token - 1, "return else")) ||
            (fxb_token_is(token - 1, ">") && fxb_token_is(token - 3, "<"));
        if (is_declared && token->depth)
            alias->hidden_in = statement;
        if (alias->hidden_in != statement && !fxb_token_is_erased(token))
            token->replacement = alias->replacement;
    }
}

static void declare(struct fxb_hlsl *hlsl, struct fxb_buffer *text)
{
    struct fxb_map aliases = {0};
    for (int i = 0; i < hlsl->image_count; i++) {
        const struct fxb_hlsl_variable *variable = hlsl->images[i].variable;
        fxb_buffer_printf(
            text, "Texture2D fx_t%d_flat; TextureCube fx_t%d_cube; Texture3D fx_t%d_volume;\n", i,
            i, i);
        if (variable->type.kind != FXB_HLSL_TEXTURE)
            continue;
        const char *shape = strcasestr(variable->type.name, "cube") ? "cube"
                            : strcasestr(variable->type.name, "3d") ? "volume"
                                                                    : "flat";
        add_alias(hlsl->arena, &aliases, variable, fxb_format(hlsl->arena, "fx_t%d_%s", i, shape));
    }
    for (int i = 0; i < hlsl->sampler_count; i++) {
        const int image = hlsl->samplers[i].image;
        fxb_buffer_printf(text,
                          "SamplerState fx_s%d; fx_sampler fx_sampler%d() { return "
                          "fx_sampler_of(fx_s%d, fx_t%d_flat, fx_t%d_cube, fx_t%d_volume); }\n",
                          i, i, i, image, image, image);
        if (hlsl->samplers[i].variable->type.kind == FXB_HLSL_SAMPLER)
            add_alias(hlsl->arena, &aliases, hlsl->samplers[i].variable,
                      fxb_format(hlsl->arena, "fx_sampler%d()", i));
    }
    replace_mentions(hlsl->tokens, &aliases);
}

bool fxb_hlsl_declare_images(struct fxb_hlsl *hlsl, struct fxb_buffer *text, struct fxb_error *err)
{
    for (enum fxb_hlsl_kind kind = FXB_HLSL_TEXTURE; kind <= FXB_HLSL_SAMPLER; kind++) {
        for (int i = 0; i < hlsl->global_count; i++) {
            const struct fxb_hlsl_variable *global = hlsl->globals[i];
            if (global->type.kind != kind)
                continue;
            if (global->length)
                return fxb_hlsl_reject(hlsl, global->name, err,
                                       "arrays of textures or samplers are not supported");
            if (hlsl->image_count + hlsl->sampler_count >= MOST_IMAGES)
                return fxb_hlsl_reject(hlsl, global->name, err,
                                       "textures and samplers pass the limit of %d", MOST_IMAGES);
            if (kind == FXB_HLSL_TEXTURE)
                add_image(hlsl, global, MOST_IMAGES + hlsl->image_count);
            else
                add_sampler(hlsl, global);
        }
    }
    add_sprite_sampler(hlsl);
    declare(hlsl, text);
    return true;
}

/* The image and sampler behind a GLSL name; the sampler is NULL for a Load. False for other words.
 */
static bool identify(const struct fxb_hlsl *hlsl, const struct fxb_token *word,
                     struct fxb_hlsl_image **image, const struct fxb_hlsl_sampler **sampler)
{
    if (strncmp(word->text, COMBINED, strlen(COMBINED)) != 0)
        return false;
    const char *state = strstr(word->text, "fx_s");
    const uint64_t image_index = strtoull(word->text + strlen(COMBINED), NULL, 10);
    const uint64_t sampler_index = state ? strtoull(state + strlen("fx_s"), NULL, 10) : 0;
    if (image_index >= (uint64_t)hlsl->image_count ||
        sampler_index >= (uint64_t)hlsl->sampler_count)
        return false;
    *image = &hlsl->images[image_index];
    *sampler = state ? &hlsl->samplers[sampler_index] : NULL;
    return true;
}

void fxb_hlsl_find_uses(struct fxb_hlsl *hlsl, struct fxb_token *glsl)
{
    struct fxb_hlsl_image *image;
    const struct fxb_hlsl_sampler *sampler;
    for (struct fxb_token *token = glsl; token->kind != FXB_TOKEN_END; token++)
        if (!token->depth && identify(hlsl, token, &image, &sampler))
            image->use = token[-1].text;
}

/* SpriteBatch puts the sprite in register 0, which goes to the first sampler that names none. */
static int sprite_rank(const struct fxb_hlsl_image *image)
{
    return image->slot == 0 ? -1 : image->slot < 0 ? image->order : 2 * MOST_IMAGES + image->slot;
}

static void add_param(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_image *image)
{
    const struct fxb_hlsl_variable *variable = image->variable;
    const char *help = image->is_sprite
                           ? "The sprite."
                           : fxb_token_comment(hlsl->arena, variable->name, variable->semicolon);
    struct fxb_param *param =
        fxb_adapter_add_image(&hlsl->adapter, variable->name->text, help, image->is_sprite);
    param->flip = false;
    param->encoding = FXB_ENCODING_PREMULTIPLIED;
}

void fxb_hlsl_expose_images(struct fxb_hlsl *hlsl)
{
    struct fxb_hlsl_image *sprite = NULL, *end = hlsl->images + hlsl->image_count;
    for (struct fxb_hlsl_image *image = hlsl->images; image < end; image++)
        if (image->use && strcmp(image->use, "sampler2D") == 0 &&
            (!sprite || sprite_rank(image) < sprite_rank(sprite)))
            sprite = image;
    if (sprite) {
        sprite->is_sprite = true;
        add_param(hlsl, sprite);
    }
    for (const struct fxb_hlsl_image *image = hlsl->images; image < end; image++)
        if (image->use && image != sprite)
            add_param(hlsl, image);
}

/* SpriteBatch clamps the sprite, and the device's other samplers wrap. */
static struct fxb_sampling read_sampling(const struct fxb_hlsl_states *states, bool is_sprite,
                                         bool picks_levels)
{
    struct fxb_sampling sampling = {0};
    for (int axis = 0; axis < 2; axis++) {
        const struct fxb_token *mode = fxb_hlsl_state(states, axis ? "addressv" : "addressu");
        if (mode ? fxb_hlsl_is_like(mode, "wrap 1") : !is_sprite)
            sampling.wrap[axis] = FXB_WRAP_REPEAT;
        if (fxb_hlsl_is_like(mode, "mirror 2"))
            sampling.wrap[axis] = FXB_WRAP_MIRROR;
    }
    const struct fxb_token *filter = fxb_hlsl_state(states, "magfilter filter");
    filter = filter ? filter : fxb_hlsl_state(states, "minfilter");
    if (fxb_hlsl_is_like(filter, "point none 0 1 minmagmippoint minmagpointmiplinear "
                                 "minlinearmagmippoint minlinearmagpointmiplinear"))
        sampling.filter = FXB_FILTER_NEAREST;
    else if (picks_levels &&
             fxb_hlsl_is_like(fxb_hlsl_state(states, "mipfilter filter"),
                              "linear point anisotropic minmagmiplinear minmaglinearmippoint"))
        sampling.filter = FXB_FILTER_MIPMAP;
    return sampling;
}

/* The arguments that fx_border_texture takes first; NULL if OpenGL has both address modes. */
static const char *read_border(const struct fxb_hlsl *hlsl, const struct fxb_hlsl_states *states,
                               struct fxb_sampling sampling)
{
    const bool across = fxb_hlsl_is_like(fxb_hlsl_state(states, "addressu"), "border 4");
    const bool down = fxb_hlsl_is_like(fxb_hlsl_state(states, "addressv"), "border 4");
    const bool once[] = {fxb_hlsl_is_like(fxb_hlsl_state(states, "addressu"), "mirroronce 5"),
                         fxb_hlsl_is_like(fxb_hlsl_state(states, "addressv"), "mirroronce 5")};
    if (!across && !down && !once[0] && !once[1])
        return NULL;
    struct fxb_token *written = fxb_hlsl_state(states, "bordercolor");
    struct fxb_constant numbers;
    double color[4] = {0};
    if (written && fxb_constant_evaluate(hlsl->arena, &hlsl->constants, written, &numbers)) {
        const bool is_packed =
            numbers.count < 4 && numbers.items[0] >= 0 && numbers.items[0] <= UINT32_MAX;
        const uint32_t argb = is_packed ? (uint32_t)numbers.items[0] : 0;
        const unsigned shifts[] = {16, 8, 0, 24};
        for (int i = 0; i < 4; i++)
            color[i] = numbers.count < 4 ? (argb >> shifts[i] & 255) / 255.0 : numbers.items[i];
    }
    return fxb_format(hlsl->arena, "vec4(%f, %f, %f, %f), vec2(%d, %d), bvec2(%d, %d), %s",
                      color[0], color[1], color[2], color[3], across, down, once[0], once[1],
                      sampling.filter == FXB_FILTER_NEAREST ? "true" : "false");
}

/* Sprites seldom have mipmaps, so a MipFilter counts only where the shader asks for a level. */
static bool picks_levels(struct fxb_token *glsl, const struct fxb_token *sampler)
{
    for (struct fxb_token *use = glsl; (use = fxb_token_find(use, sampler->text)); use++) {
        if (!use->depth || !fxb_token_among(use - 2, "texture textureLod"))
            continue;
        const struct fxb_token *comma = fxb_token_until(use + 2, ",");
        if (fxb_token_is(comma, ",") &&
            !(fxb_token_is(comma + 1, "0.0") && fxb_token_is(comma + 2, ")")))
            return true;
    }
    return false;
}

void fxb_hlsl_bind_samplers(struct fxb_hlsl *hlsl, struct fxb_hlsl_program *program,
                            struct fxb_token *glsl)
{
    for (struct fxb_token *token = glsl; token->kind != FXB_TOKEN_END; token++) {
        struct fxb_hlsl_image *image;
        const struct fxb_hlsl_sampler *sampler;
        if (token->depth || !identify(hlsl, token, &image, &sampler))
            continue;
        const struct fxb_hlsl_states states =
            sampler ? states_of(hlsl->arena, sampler->variable) : (struct fxb_hlsl_states){0};
        const struct fxb_sampling sampling =
            read_sampling(&states, image->is_sprite, picks_levels(glsl, token));
        *FXB_APPEND(hlsl->arena, program->channels, program->channel_count) =
            (struct fxb_channel){token->text, image->variable->name->text, sampling};
        const char *border =
            fxb_token_is(token - 1, "sampler2D") ? read_border(hlsl, &states, sampling) : NULL;
        for (struct fxb_token *use = token;
             border && (use = fxb_token_find(use + 1, token->text));) {
            if (!fxb_token_among(use - 2, "texture textureLod textureGrad"))
                continue;
            use[-2].replacement = fxb_format(hlsl->arena, "fx_border_%s", use[-2].text);
            use[-1].replacement = fxb_format(hlsl->arena, "(%s, ", border);
        }
    }
}
