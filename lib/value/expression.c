#include "value/functions.h"
#include "value/parse.h"

#include <float.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* The first three change with time, and those before PI need a clock. */
enum reserved { T, FRAME, PROGRESS, DURATION, FPS, PI, TAU, RESERVED_COUNT };
static const char *const reserved_names[] = {"t",   "frame", "progress", "duration",
                                             "fps", "pi",    "tau"};

/* muparser reads each name from an address. */
struct input {
    struct input *next;
    const char *name;
    struct fxb_value *value; /* NULL for a reserved name */
    enum reserved reserved;
    double number;
};

struct expression {
    struct fxb_value base;
    struct fxb_scope scope;
    const struct fxb_json *json;
    muParserHandle_t parser;
    struct input *inputs;
};

static enum reserved find_reserved(const char *name)
{
    enum reserved found = T;
    while (found < RESERVED_COUNT && strcmp(reserved_names[found], name) != 0)
        found++;
    return found;
}

bool fxb_name_is_reserved(const char *name)
{
    return find_reserved(name) != RESERVED_COUNT;
}

static double reserved_at(enum reserved name, const struct fxb_clock *clock, double time)
{
    switch (name) {
    case T:
        return time - clock->origin;
    case FRAME:
        return fxb_clock_frame(clock, time);
    case PROGRESS:
        return fxb_clock_progress(clock, time);
    case DURATION:
        return clock->duration;
    case FPS:
        return clock->fps;
    default:
        return name == PI ? M_PI : 2 * M_PI;
    }
}

static bool compute(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct expression *expression = (struct expression *)self;
    const struct fxb_clock *clock = expression->scope.clock;
    for (struct input *input = expression->inputs; input; input = input->next) {
        if (!input->value)
            input->number = reserved_at(input->reserved, clock, time);
        else if (!fxb_value_at(input->value, time, &input->number, err))
            return false;
    }
    *out = mupEval(expression->parser);
    if (fabs(*out) <= FLT_MAX)
        return true;
    const char *result = isnan(*out) ? "not a number" : "infinite";
    if (self->is_constant)
        return fxb_json_reject(err, expression->json, "the result is %s", result);
    return fxb_json_reject(err, expression->json, "the result is %s at frame %.0f", result,
                           fxb_clock_frame(clock, time));
}

static double *add_input(const char *name, void *context)
{
    struct expression *expression = context;
    struct input *input = FXB_NEW(expression->scope.arena, struct input, 1);
    input->name = fxb_arena_copy(expression->scope.arena, name, strlen(name));
    input->next = expression->inputs;
    expression->inputs = input;
    return &input->number;
}

static bool reject_name(const struct expression *expression, const char *name,
                        struct fxb_error *err)
{
    struct fxb_suggestion suggestion = {.typed = name};
    fxb_scope_offer(&expression->scope, &suggestion);
    for (int i = expression->scope.clock ? T : PI; i < RESERVED_COUNT; i++)
        fxb_suggestion_offer(&suggestion, reserved_names[i]);
    fxb_functions_offer(&suggestion);
    fxb_json_error(err, expression->json, false, "\"%s\" has no meaning in this expression", name);
    return fxb_suggestion_hint(&suggestion, err);
}

/* `name`, or `name.x` for a component. */
static bool connect_input(const struct expression *expression, struct input *input,
                          struct fxb_error *err)
{
    static const char letters[] = "xyzwrgba";
    const struct fxb_scope *scope = &expression->scope;
    const char *dot = strchrnul(input->name, '.');
    const char *letter = *dot && dot[1] && !dot[2] ? strchr(letters, dot[1]) : NULL;
    struct fxb_var *var = fxb_scope_find(
        scope, letter ? fxb_arena_copy(scope->arena, input->name, (size_t)(dot - input->name))
                      : input->name);
    if (!var) {
        input->reserved = find_reserved(input->name);
        return (input->reserved != RESERVED_COUNT && (scope->clock || input->reserved >= PI)) ||
               reject_name(expression, input->name, err);
    }
    struct fxb_value *value;
    if (!fxb_var_value(var, &value, err))
        return false;
    const int index = letter ? (int)(letter - letters) % 4 : 0;
    if (index >= value->size || (!letter && value->size > 1))
        return fxb_json_reject(err, expression->json,
                               "\"%s\" has %d components; name one, as in %s.x", var->name,
                               value->size, var->name);
    input->value = fxb_value_component(scope->arena, value, index);
    return input->value->is_constant || !scope->needs_constant_vars ||
           fxb_json_reject(err, expression->json, "\"%s\" changes with time, and this cannot",
                           var->name);
}

/* muparser would read these as an assignment and a list. */
static bool check_operators(const struct fxb_json *json, struct fxb_error *err)
{
    int depth = 0;
    for (const char *at = json->string; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        if (strchr("<>=!", *at) && at[1] == '=')
            at++;
        else if (*at == '=')
            return fxb_json_reject(err, json, "an expression cannot assign; compare with ==");
        else if (*at == ',' && depth == 0)
            return fxb_json_reject(err, json, "a comma is out of place; write decimals as 1.5");
        else if (*at == '%')
            return fxb_json_reject(err, json, "there is no %% operator; use mod(a, b)");
        else if (*at == '$')
            return fxb_json_reject(err, json, "in an expression, a var is named without $");
    }
    return true;
}

static void release(void *context)
{
    struct expression *expression = context;
    if (expression->parser)
        mupRelease(expression->parser);
    expression->parser = NULL;
}

bool fxb_expression_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                          struct fxb_value **out, struct fxb_error *err)
{
    struct expression *expression = fxb_value_create(scope->arena, sizeof *expression, 1, compute);
    expression->scope = *scope;
    expression->json = json;
    struct fxb_var *whole = fxb_scope_find(scope, json->string);
    if (whole && !scope->needs_constant_vars)
        return fxb_var_value(whole, out, err);
    if (!check_operators(json, err))
        return false;

    expression->parser = mupCreate(muBASETYPE_FLOAT);
    fxb_arena_defer(scope->arena, release, expression);
    mupDefineNameChars(expression->parser, NAME_CHARACTERS);
    fxb_functions_define(expression->parser, &expression->scope.seed);
    mupSetVarFactory(expression->parser, add_input, expression);
    mupSetExpr(expression->parser, json->string);
    bool is_malformed = mupError(expression->parser);
    if (!is_malformed) {
        mupEval(expression->parser); /* the first evaluation is what compiles it */
        is_malformed = mupError(expression->parser);
    }
    /* Copied now, since reading a var may overwrite muparser's one buffer. */
    const char *reason =
        is_malformed ? fxb_format(scope->arena, "%s", mupGetErrorMsg(expression->parser)) : NULL;

    bool is_constant = true;
    for (struct input *input = expression->inputs; input; input = input->next) {
        if (!connect_input(expression, input, err))
            return false;
        is_constant &= input->value ? input->value->is_constant : input->reserved > PROGRESS;
    }
    if (is_malformed)
        return fxb_json_reject(err, json, "\"%.200s\" is not a valid expression: %.200s",
                               json->string, reason);
    *out = &expression->base;
    if (!is_constant)
        return true;
    const bool ok = fxb_value_freeze(*out, err);
    release(expression);
    return ok;
}
