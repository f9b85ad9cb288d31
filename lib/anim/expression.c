/* Expressions, which muparser compiles and evaluates. */
#include "anim/functions.h"
#include "anim/parse.h"

#include <float.h>
#include <math.h>
#include <muParserDLL.h>
#include <pthread.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

/* The first three change with time, and those before PI need a clock. */
enum reserved { T, FRAME, PROGRESS, DURATION, FPS, PI, TAU, RESERVED_COUNT };
static const char *const reserved_names[] = {"t",   "frame", "progress", "duration",
                                             "fps", "pi",    "tau"};

/* About what muparser holds for one expression, and for each of its characters. */
enum { PARSER_BYTES = 16384, PARSER_BYTES_A_CHARACTER = 256 };
/* muparser's own limit. */
enum { LONGEST = 20000 };
/* Its messages quote the text, and overflow its buffer of 2048 bytes if that is long. */
enum { LONGEST_QUOTED = 1800 };
/* Its codes for a wrong count of arguments, which only its C++ header names. */
enum { TOO_MANY_ARGUMENTS = 14, TOO_FEW_ARGUMENTS = 15 };

/* muparser reads each name from an address. */
struct slot {
    const char *name;
    double number;
};

/* A compiled text. Compiling is dear, so all the layers and clips that have the text share it. */
struct formula {
    struct fxb_arena *arena;
    muParserHandle_t parser;
    struct slot **slots;
    int slot_count;
    uint32_t seed;
    const char *problem; /* NULL if it is well formed */
};

/* What a slot's name means to one expression. */
struct input {
    struct fxb_value *value; /* NULL for a reserved name */
    enum reserved reserved;
    double number;
};

struct expression {
    struct fxb_value base;
    const struct fxb_clock *clock;
    uint32_t seed;
    const struct fxb_json *json;
    struct formula *formula;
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
    const struct fxb_clock *clock = expression->clock;
    struct formula *formula = expression->formula;
    for (int i = 0; i < formula->slot_count; i++) {
        struct input *input = &expression->inputs[i];
        if (!input->value)
            input->number = reserved_at(input->reserved, clock, time);
        else if (!fxb_value_at(input->value, time, &input->number, err))
            return false;
    }
    /* Only now, since an input may have the same formula. */
    for (int i = 0; i < formula->slot_count; i++)
        formula->slots[i]->number = expression->inputs[i].number;
    formula->seed = expression->seed;
    *out = mupEval(formula->parser);
    if (fabs(*out) <= FLT_MAX)
        return true;
    /* Rates and motion blur look just before the start, where sqrt(t) has no value. */
    if (!self->is_constant && time < clock->origin &&
        time >= clock->origin - 0.5 / clock->fps - FXB_TIME_SLACK)
        return compute(self, clock->origin, out, err);
    const char *result = isnan(*out) ? "not a number" : "infinite";
    if (self->is_constant)
        return fxb_json_reject(err, expression->json, "the result is %s", result);
    return fxb_json_reject(err, expression->json, "the result is %s at frame %.0f", result,
                           fxb_clock_frame(clock, time));
}

/* For names that mean something elsewhere in a document, or in other languages. */
static const char *advice_for(const char *name)
{
    static const char *const advice[][2] = {
        {"index", "only a layer with \"repeat\" and a text's \"letters\" have it; vars do not"},
        {"count", "only a layer with \"repeat\" and a text's \"letters\" have it; vars do not"},
        {"time", "the time in seconds is \"t\""},
        {"lerp", "use mix(a, b, share)"},
        {"saturate", "use clamp(x, 0, 1)"},
        {"rand", "use random(n), which gives another number for each n"},
    };
    for (size_t i = 0; i < FXB_COUNT(advice); i++)
        if (strcmp(advice[i][0], name) == 0)
            return advice[i][1];
    return NULL;
}

static bool reject_name(const struct fxb_scope *scope, const struct fxb_json *json,
                        const char *name, struct fxb_error *err)
{
    if (fxb_function_usage(name))
        return fxb_json_reject(err, json, "\"%s\" is a function, and needs \"(\" straight after it",
                               name) ||
               fxb_hint(err, "write %s", fxb_function_usage(name));
    struct fxb_suggestion suggestion = {.typed = name};
    fxb_scope_offer(scope, &suggestion);
    for (int i = scope->clock ? T : PI; i < RESERVED_COUNT; i++)
        fxb_suggestion_offer(&suggestion, reserved_names[i]);
    fxb_functions_offer(&suggestion);
    fxb_json_error(err, json, false, "\"%s\" has no meaning in this expression", name);
    /* A var that is one letter off is likelier to be what was meant. */
    const char *advice = suggestion.best[0] && suggestion.distance <= 1 ? NULL : advice_for(name);
    return advice ? fxb_hint(err, "%s", advice) : fxb_suggestion_hint(&suggestion, err);
}

/* `name`, or `name.x` for a component. */
static bool connect_input(const struct fxb_scope *scope, const struct fxb_json *json,
                          const char *name, struct input *input, struct fxb_error *err)
{
    static const char letters[] = "xyzwrgba";
    const char *dot = strchrnul(name, '.');
    const char *letter = *dot && dot[1] && !dot[2] ? strchr(letters, dot[1]) : NULL;
    struct fxb_var *var = fxb_scope_find(
        scope, letter ? fxb_arena_copy(scope->arena, name, (size_t)(dot - name)) : name);
    if (!var) {
        input->reserved = find_reserved(name);
        return (input->reserved != RESERVED_COUNT && (scope->clock || input->reserved >= PI)) ||
               reject_name(scope, json, name, err);
    }
    struct fxb_value *value;
    if (!fxb_var_value(scope, var, &value, err))
        return false;
    const int index = letter ? (int)(letter - letters) % 4 : 0;
    if (index >= value->size || (!letter && value->size > 1))
        return fxb_json_reject(err, json, "\"%s\" has %d components; name one, as in %s.x",
                               var->name, value->size, var->name);
    input->value = fxb_along_note(scope, fxb_value_component(scope->arena, value, index));
    return true;
}

/* muparser would read the first two as an assignment and a list, and call the rest unexpected. */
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
        else if (*at == '*' && at[1] == '*')
            return fxb_json_reject(err, json, "there is no ** operator; write a ^ b");
        else if (*at == '!')
            return fxb_json_reject(err, json, "there is no ! operator; write a == 0");
        else if (*at == '$')
            return fxb_json_reject(err, json, "in an expression, a var is named without $");
    }
    return true;
}

static double *add_slot(const char *name, void *context)
{
    struct formula *formula = context;
    struct slot *slot = FXB_NEW(formula->arena, struct slot, 1);
    slot->name = fxb_arena_copy(formula->arena, name, strlen(name));
    *FXB_APPEND(formula->arena, formula->slots, formula->slot_count) = slot;
    return &slot->number;
}

static const char *describe_problem(const struct formula *formula, size_t length)
{
    if (length > LONGEST_QUOTED)
        return fxb_format(formula->arena, "it is malformed at position %d",
                          mupGetErrorPos(formula->parser));
    /* All parsers, on all threads, share that buffer. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const char *message = fxb_format(formula->arena, "%s", mupGetErrorMsg(formula->parser));
    const char *token = fxb_format(formula->arena, "%s", mupGetErrorToken(formula->parser));
    pthread_mutex_unlock(&lock);
    const int code = mupGetErrorCode(formula->parser);
    const char *usage = fxb_function_usage(token);
    if (!usage || (code != TOO_FEW_ARGUMENTS && code != TOO_MANY_ARGUMENTS))
        return message;
    return fxb_format(formula->arena, "%s has too %s arguments; write %s", token,
                      code == TOO_FEW_ARGUMENTS ? "few" : "many", usage);
}

static struct formula *compile(struct fxb_load *load, const char *text)
{
    const size_t length = strlen(text);
    struct formula *formula = FXB_NEW(load->arena, struct formula, 1);
    formula->arena = load->arena;
    fxb_allocations_watch();
    muParserHandle_t parser = formula->parser = mupCreate(muBASETYPE_FLOAT);
    fxb_arena_defer(load->arena, mupRelease, parser);
    load->charged += PARSER_BYTES + PARSER_BYTES_A_CHARACTER * length;
    mupDefineNameChars(parser, NAME_CHARACTERS);
    fxb_functions_define(parser, &formula->seed);
    mupSetVarFactory(parser, add_slot, formula);
    mupSetExpr(parser, text);
    bool is_malformed = mupError(parser);
    if (!is_malformed) {
        mupEval(parser); /* the first evaluation is what compiles it */
        is_malformed = mupError(parser);
    }
    if (is_malformed) {
        fxb_allocations_check();
        formula->problem = describe_problem(formula, length);
    }
    return formula;
}

static bool find_formula(struct fxb_load *load, const struct fxb_json *json, struct formula **out,
                         struct fxb_error *err)
{
    *out = fxb_map_get(&load->formulas, json->string);
    if (*out)
        return true;
    if (strlen(json->string) >= LONGEST)
        return fxb_json_reject(err, json, "an expression has a limit of %d characters",
                               LONGEST - 1);
    if (!check_operators(json, err))
        return false;
    *out = compile(load, json->string);
    fxb_map_put(&load->formulas, load->arena, json->string, *out);
    return true;
}

bool fxb_expression_parse(const struct fxb_scope *scope, const struct fxb_json *json,
                          struct fxb_value **out, struct fxb_error *err)
{
    struct fxb_var *whole = fxb_scope_find(scope, json->string);
    if (whole)
        return fxb_var_value(scope, whole, out, err);
    struct formula *formula;
    if (!find_formula(scope->load, json, &formula, err))
        return false;

    struct expression *expression = fxb_value_create(scope->arena, sizeof *expression, 1, compute);
    expression->clock = scope->clock;
    expression->seed = scope->seed;
    expression->json = json;
    expression->formula = formula;
    expression->inputs = FXB_NEW(scope->arena, struct input, formula->slot_count);
    bool is_constant = true;
    for (int i = formula->slot_count - 1; i >= 0; i--) {
        struct input *input = &expression->inputs[i];
        if (!connect_input(scope, json, formula->slots[i]->name, input, err))
            return false;
        is_constant &= input->value ? input->value->is_constant : input->reserved > PROGRESS;
    }
    if (formula->problem)
        return fxb_json_reject(err, json, "\"%.200s\" is not a valid expression: %.200s",
                               json->string, formula->problem);
    *out = &expression->base;
    return !is_constant || fxb_value_freeze(*out, err);
}
