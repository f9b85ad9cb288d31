/* A stage's entry point. It calls the user's functions with their passes' arguments, and moves
 * each value with a semantic from or to its slot, which glslang would bind by order instead. */
#include "import/hlsl/hlsl.h"

#include "base/limits.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct caller {
    struct fxb_hlsl *hlsl;
    enum fxb_hlsl_stage stage;
    struct fxb_hlsl_shader *shader;
    struct fxb_buffer *text;
    bool is_output;
    int depth, steps;
    struct fxb_error *err;
};

/* One spelling for both generations: SV_Target and color0 are the name COLOR and the index 0. */
struct semantic {
    const char *name;
    int64_t index;
};

static struct semantic read_semantic(struct fxb_arena *arena, const char *written)
{
    char *name = fxb_format(arena, "%s", written);
    for (char *at = name; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    name += strncmp(name, "SV_", 3) == 0 ? 3 : 0;
    char *digits = name + strcspn(name, "0123456789");
    const int64_t index = strtoll(digits, NULL, 10) & 0xFFFF;
    *digits = '\0';
    return (struct semantic){strcmp(name, "TARGET") == 0 ? "COLOR" : name, index};
}

/* -1 when they have run out. */
static int slot_of(struct fxb_hlsl *hlsl, struct semantic semantic)
{
    const char *name = fxb_format(hlsl->arena, "%s%" PRId64, semantic.name, semantic.index);
    for (int i = 0; i < hlsl->slot_count; i++)
        if (strcmp(hlsl->semantics[i], name) == 0)
            return i;
    if (hlsl->slot_count == FXB_HLSL_MOST_SLOTS)
        return -1;
    hlsl->semantics[hlsl->slot_count] = name;
    return hlsl->slot_count++;
}

static bool reject_size(const struct caller *caller)
{
    return fxb_hlsl_reject(caller->hlsl, caller->shader->place, caller->err,
                           "the shaders' inputs and outputs pass the limit of %d semantics",
                           FXB_HLSL_MOST_SLOTS);
}

static bool move_vector(struct caller *caller, const char *place, int size,
                        struct semantic *semantic)
{
    const int slot = slot_of(caller->hlsl, *semantic);
    semantic->index++;
    if (slot < 0)
        return reject_size(caller);
    if (!caller->is_output) {
        caller->shader->reads |= UINT64_C(1) << slot;
        fxb_buffer_printf(caller->text, "%s = fx_in[%d].%.*s; ", place, slot, size, "xyzw");
    } else if (caller->stage == FXB_HLSL_VERTEX || slot == FXB_HLSL_COLOR) {
        caller->shader->writes |= UINT64_C(1) << slot;
        fxb_buffer_printf(caller->text, "fx_out%d.%.*s = %s; ", slot, size, "xyzw", place);
    }
    return true;
}

static bool move(struct caller *caller, const char *place, const struct fxb_hlsl_variable *variable,
                 struct semantic *inherited);

static bool move_element(struct caller *caller, const char *place, const struct fxb_hlsl_type *type,
                         struct semantic *semantic)
{
    struct fxb_arena *arena = caller->hlsl->arena;
    if (++caller->steps > FXB_HLSL_MOST_SLOTS * FXB_HLSL_MOST_SLOTS)
        return reject_size(caller);
    bool ok = true;
    for (int i = 0; ok && i < type->member_count; i++) {
        const struct fxb_token *name = type->members[i]->name;
        ok = move(caller, fxb_format(arena, "%s.%s", place, fxb_tokens_text(arena, name, name + 1)),
                  type->members[i], semantic);
    }
    if (!semantic || !type->columns)
        return ok;
    for (int row = 0; ok && row < type->rows; row++)
        ok = move_vector(caller, fxb_format(arena, "%s[%d]", place, row), type->columns, semantic);
    return type->rows ? ok : move_vector(caller, place, type->columns, semantic);
}

/* Rows, elements and members count on from the semantic of what holds them. */
static bool move(struct caller *caller, const char *place, const struct fxb_hlsl_variable *variable,
                 struct semantic *inherited)
{
    struct fxb_arena *arena = caller->hlsl->arena;
    struct semantic own, *semantic = inherited;

    if (variable->semantic) {
        own = read_semantic(arena, variable->semantic);
        semantic = &own;
    }
    if (caller->depth == FXB_MAX_NESTING)
        return reject_size(caller);
    caller->depth++;
    bool ok = variable->length || move_element(caller, place, &variable->type, semantic);
    for (int i = 0; ok && i < variable->length; i++)
        ok = move_element(caller, fxb_format(arena, "%s[%d]", place, i), &variable->type, semantic);
    caller->depth--;
    return ok;
}

static bool takes_argument(const struct fxb_hlsl_variable *parameter)
{
    return parameter->is_uniform || parameter->type.kind >= FXB_HLSL_TEXTURE ||
           (!parameter->semantic && parameter->type.kind != FXB_HLSL_STRUCT);
}

/* Declares and fills a variable for each varying parameter, and lists all the call's arguments. */
static bool write_arguments(struct caller *caller, struct fxb_buffer *list)
{
    struct fxb_arena *arena = caller->hlsl->arena;
    const struct fxb_hlsl_function *function = caller->shader->function;
    struct fxb_token *place = caller->shader->place, *close = fxb_token_close(place + 1);
    struct fxb_token *argument = place == function->result.name ? close : place + 2;
    for (int i = 0; i < function->parameter_count; i++) {
        const struct fxb_hlsl_variable *parameter = function->parameters[i];
        fxb_buffer_text(list, i ? ", " : "");
        if (!takes_argument(parameter)) {
            const char *name = fxb_format(arena, "fx_value%d", i), *type = parameter->type.name;
            if (parameter->length > 0)
                fxb_buffer_printf(caller->text, "%s %s[%d]; ", type, name, parameter->length);
            else
                fxb_buffer_printf(caller->text, "%s %s = (%s)0; ", type, name, type);
            fxb_buffer_text(list, name);
            if (parameter->is_in && !move(caller, name, parameter, NULL))
                return false;
        } else if (argument < close) {
            struct fxb_token *end = fxb_token_until(argument, ",");
            fxb_buffer_text(list, fxb_tokens_text(arena, argument, end));
            argument = end + 1;
        } else if (parameter->value) {
            fxb_buffer_text(list, fxb_tokens_text(arena, parameter->value, parameter->end));
        } else {
            return fxb_hlsl_reject(caller->hlsl, parameter->name, caller->err,
                                   "\"%s\" needs a semantic, or an argument in the pass",
                                   parameter->name->text);
        }
    }
    return argument >= close ||
           fxb_hlsl_reject(caller->hlsl, place, caller->err,
                           "\"%s\" is given more arguments than it has uniform parameters",
                           place->text);
}

static bool write_call(struct caller *caller)
{
    struct fxb_arena *arena = caller->hlsl->arena;
    const struct fxb_hlsl_function *function = caller->shader->function;
    struct fxb_buffer list = {0};
    bool ok = write_arguments(caller, &list);
    struct fxb_hlsl_variable result = function->result;
    if (result.type.kind != FXB_HLSL_UNKNOWN)
        fxb_buffer_printf(caller->text, "%s fx_result = ", result.type.name);
    fxb_buffer_printf(caller->text, "%s(%s); ",
                      fxb_tokens_text(arena, result.name, result.name + 1),
                      fxb_buffer_finish(&list, arena));
    caller->is_output = true;
    if (!result.semantic && result.type.columns)
        result.semantic = caller->stage == FXB_HLSL_PIXEL ? "COLOR" : "POSITION";
    ok = ok && move(caller, "fx_result", &result, NULL);
    for (int i = 0; ok && i < function->parameter_count; i++)
        if (function->parameters[i]->is_out)
            ok = move(caller, fxb_format(arena, "fx_value%d", i), function->parameters[i], NULL);
    return ok;
}

static bool write_calls(struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, struct fxb_buffer *text,
                        uint64_t *writes, struct fxb_error *err)
{
    const struct fxb_hlsl_program *program = &hlsl->programs[stage];
    for (int i = 0; i < program->shader_count; i++) {
        struct fxb_hlsl_shader *shader = &program->shaders[i];
        fxb_buffer_printf(text, "\n#line %d\nif (fx_which == %d) { ", shader->place->line, i);
        if (!shader->function) {
            shader->reads = UINT64_C(1) << FXB_HLSL_COLOR | UINT64_C(1) << FXB_HLSL_TEXCOORD;
            fxb_buffer_printf(
                text, "fx_out%d = fx_in[%d] * fx_tex2D(fx_sampler%d(), fx_in[%d].xy);",
                FXB_HLSL_COLOR, FXB_HLSL_COLOR, hlsl->sampler_count - 1, FXB_HLSL_TEXCOORD);
        } else if (!write_call(&(struct caller){hlsl, stage, shader, text, .err = err})) {
            return false;
        }
        fxb_buffer_text(text, "}");
        if (text->size > FXB_MAX_TEXT_BYTES)
            return fxb_hlsl_reject(hlsl, shader->place, err,
                                   "the passes' arguments pass the limit of %d MiB",
                                   FXB_MAX_TEXT_BYTES >> 20);
        *writes |= shader->writes;
    }
    return true;
}

bool fxb_hlsl_write_entry(struct fxb_hlsl *hlsl, enum fxb_hlsl_stage stage, struct fxb_buffer *text,
                          struct fxb_error *err)
{
    const bool is_pixel = stage == FXB_HLSL_PIXEL;
    struct fxb_buffer calls = {0}, clearing = {0};
    uint64_t writes = UINT64_C(1) << (is_pixel ? FXB_HLSL_COLOR : FXB_HLSL_POSITION);
    const bool ok = write_calls(hlsl, stage, &calls, &writes, err);
    fxb_buffer_text(text, "\n#line 1\nvoid fx_entry(");
    for (int slot = 0; slot < hlsl->slot_count; slot++) {
        if (!(writes >> slot & 1))
            continue;
        fxb_buffer_printf(text, "%sout float4 fx_out%d : %s%d", clearing.size ? ", " : "", slot,
                          is_pixel ? "SV_Target" : "TEXCOORD", is_pixel ? 0 : slot);
        fxb_buffer_printf(&clearing, "fx_out%d = float4(0, 0, 0, 1); ", slot);
    }
    fxb_buffer_printf(text, ") { %s%s }\n", fxb_buffer_finish(&clearing, hlsl->arena),
                      fxb_buffer_finish(&calls, hlsl->arena));
    return ok;
}
