/* Derived values that look back in time: histories and births. */
#include "params/derived.h"

#include "anim/births.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { USUAL_SAMPLES = 128, MOST_SAMPLES = 4096 };

/* NULL unless one of the first `count` uniforms is an inverse of that name. */
static struct fxb_births *births_named(const struct fxb_args *args, int count, const char *name)
{
    for (const struct fxb_uniform *one = args->uniforms; one < args->uniforms + count; one++)
        if (one->derived->kind == FXB_DERIVED_INVERSE && strcmp(one->derived->name, name) == 0)
            return one->births;
    return NULL;
}

static bool borrow_births(const struct fxb_arg_reading *reading, const struct fxb_link *link,
                          struct fxb_uniform *uniform, struct fxb_error *err)
{
    const struct fxb_births *theirs =
        births_named(link->args, link->args->uniform_count, uniform->derived->name);
    if (!theirs)
        return fxb_derived_reject_link(link, uniform->derived, err);
    const struct fxb_scope *scope = fxb_scope_on_clock(reading->scope, theirs->clock);
    return fxb_births_create(scope, theirs->rate, theirs->burst, uniform->seconds,
                             reading->owner->json, &uniform->births, err);
}

static bool create_births(const struct fxb_arg_reading *reading, struct fxb_uniform *uniform,
                          struct fxb_error *err)
{
    const struct fxb_scope *scope = reading->scope;
    const struct fxb_derived *derived = uniform->derived;
    if (uniform->value->size != 1)
        return fxb_json_reject(err, derived->of, "expected one expression: the births per second");
    double burst = 0;
    struct fxb_value *written;
    if (derived->burst && (!fxb_value_parse(scope, derived->burst, FXB_SCALAR, &written, err) ||
                           !fxb_value_at(written, scope->clock->origin, &burst, err)))
        return false;
    return fxb_births_create(scope, uniform->value, burst, uniform->seconds, reading->owner->json,
                             &uniform->births, err);
}

static bool parse_inverse(const struct fxb_arg_reading *reading, const struct fxb_args *args,
                          struct fxb_uniform *uniform, struct fxb_error *err)
{
    const struct fxb_scope *scope = reading->scope;
    const struct fxb_link *link = fxb_derived_link(args, uniform->derived);
    if (!(link ? borrow_births(reading, link, uniform, err)
               : create_births(reading, uniform, err)) ||
        (reading->owner->has_steps &&
         !fxb_births_reserve(scope, uniform->births, reading->owner->latest_time, err)))
        return false;
    fxb_scope_define(scope, fxb_format(scope->arena, "%s_most", uniform->derived->name), NULL,
                     fxb_value_number(scope->arena, uniform->births->room));
    uniform->value = &uniform->births->count;
    return true;
}

static bool follow_births(const struct fxb_args *args, struct fxb_uniform *uniform,
                          struct fxb_error *err)
{
    const struct fxb_json *at = uniform->derived->at;
    if (at->string)
        uniform->births = births_named(args, (int)(uniform - args->uniforms), at->string);
    return uniform->births ||
           fxb_json_reject(err, at, "expected the name of an \"inverse\" above this");
}

bool fxb_history_parse(const struct fxb_arg_reading *reading, const struct fxb_args *args,
                       struct fxb_uniform *uniform, struct fxb_error *err)
{
    const struct fxb_derived *derived = uniform->derived;
    const bool is_inverse = derived->kind == FXB_DERIVED_INVERSE;
    if (!is_inverse && derived->at)
        return follow_births(args, uniform, err);
    if (!derived->seconds)
        return fxb_json_reject(err, derived->of, "this needs \"seconds\": how far back it reaches");
    if (!fxb_arg_read_value(reading, derived->seconds,
                            (struct fxb_shape){.size = 1, .max = FLT_MAX}, &uniform->seconds, err))
        return false;
    if (is_inverse)
        return parse_inverse(reading, args, uniform, err);
    double samples = USUAL_SAMPLES;
    if (derived->samples &&
        !fxb_args_constant(args, reading->scope, derived->samples, FXB_SCALAR, &samples, err))
        return false;
    uniform->samples = (int)fmin(fmax(round(samples), 2), MOST_SAMPLES);
    return true;
}

static const char *suffixed(const struct fxb_inputs *inputs, const struct fxb_uniform *uniform,
                            const char *suffix)
{
    return fxb_format(inputs->arena, "%s_%s", uniform->name, suffix);
}

static void declare_births(const struct fxb_uniform *uniform, struct fxb_buffer *glsl)
{
    const char *name = uniform->name;
    const struct fxb_births *births = uniform->births;
    /* d_NAME_run: the oldest one's number, the births in a period, and those in its burst.
     * d_NAME_pace: the oldest one's age, the period, and the time between births. */
    fxb_buffer_printf(glsl,
                      "uniform int %s_count, %s_new;\nuniform ivec3 %s_run;\n"
                      "uniform vec3 %s_pace;\nint %s_lap(int i) { return ",
                      name, name, name, name, name);
    if (births->clock->period > 0)
        fxb_buffer_printf(glsl, "(%s_run.x + i) / %s_run.y; }\n", name, name);
    else
        fxb_buffer_text(glsl, "0; }\n");
    fxb_buffer_printf(glsl, "int %s_id(int i) { return %s_run.x + i - %s_lap(i) * %s_run.y; }\n",
                      name, name, name, name);
    if (!births->rate->is_constant)
        fxb_buffer_printf(glsl,
                          "uniform sampler2D %s_table;\n"
                          "float %s_age(int i) { return fx_table(%s_table, i).x; }\n",
                          name, name, name);
    else
        fxb_buffer_printf(glsl,
                          "float %s_age(int i) {\n"
                          "    ivec2 later = ivec2(%s_id(i), %s_run.x) - %s_run.z;\n"
                          "    ivec2 halves = max(2 * later + 1, 0);\n"
                          "    FX_PRECISE float age = %s_pace.x - %s_pace.y * float(%s_lap(i))\n"
                          "        - %s_pace.z * 0.5 * float(halves.x - halves.y);\n"
                          "    return max(age, 0.0);\n}\n",
                          name, name, name, name, name, name, name, name);
}

void fxb_history_declare(const struct fxb_uniform *uniform, struct fxb_buffer *glsl)
{
    if (uniform->derived->kind == FXB_DERIVED_INVERSE) {
        declare_births(uniform, glsl);
        return;
    }
    const char *name = uniform->name, *type = fxb_glsl_floats(uniform->value->size);
    const char *sample = uniform->births ? "" : "_at";
    if (uniform->value->is_constant)
        fxb_buffer_printf(glsl, "uniform %s %s_now;\n%s %s%s(int i) { return %s_now; }\n", type,
                          name, type, name, sample, name);
    else
        fxb_buffer_printf(glsl,
                          "uniform sampler2D %s_table;\n"
                          "%s %s%s(int i) { return %s(fx_table(%s_table, i)); }\n",
                          name, type, name, sample, type, name);
    if (!uniform->births)
        fxb_buffer_printf(glsl,
                          "const int %s_count = %d;\nuniform float %s_seconds;\n"
                          "%s %s(float ago) {\n"
                          "    float x = clamp(ago / max(%s_seconds, 1e-9), 0.0, 1.0) * %d.0;\n"
                          "    int i = min(int(x), %s_count - 2);\n"
                          "    return mix(%s_at(i), %s_at(i + 1), x - float(i));\n}\n",
                          name, uniform->samples, name, type, name, name, uniform->samples - 1,
                          name, name, name);
}

/* *times, which the inputs' arena holds, gets alive->count of them. */
static bool find_births(const struct fxb_supply *supply, struct fxb_births *births,
                        struct fxb_alive *alive, double **times, struct fxb_error *err)
{
    if (!fxb_births_alive(births, supply->time, alive, err))
        return false;
    *times = FXB_NEW(supply->inputs->arena, double, alive->count);
    return fxb_births_times(births, supply->time, *alive, *times, err);
}

static bool supply_births(const struct fxb_uniform *uniform, struct fxb_supply *supply,
                          struct fxb_error *err)
{
    struct fxb_inputs *inputs = supply->inputs;
    /* Numbers start again here, where twice one still fits in an int. */
    static const double most = 1 << 29;
    struct fxb_births *births = uniform->births;
    const double now = supply->time;
    struct fxb_alive alive;
    double oldest = now, *times;
    if (births->rate->is_constant) {
        if (!fxb_births_alive(births, now, &alive, err) ||
            !fxb_births_times(births, now, (struct fxb_alive){alive.first, alive.start, 1}, &oldest,
                              err))
            return false;
    } else {
        if (!find_births(supply, births, &alive, &times, err))
            return false;
        float *table = fxb_input_table(inputs, suffixed(inputs, uniform, "table"), alive.count);
        for (int i = 0; i < alive.count; i++)
            table[(ptrdiff_t)4 * i] = (float)fmax(now - times[i], 0);
    }
    if (supply->delta > 0 && alive.count > births->room &&
        now > supply->clock->first + supply->clock->duration)
        return fxb_json_reject(err, births->place,
                               "%d particles at %g s are more than the simulation has room for so "
                               "long after its end",
                               alive.count, now) ||
               fxb_hint(err, "give the document a longer duration");
    struct fxb_alive newborn = {0};
    if (supply->delta > 0 && !fxb_births_within(births, now, supply->delta, &newborn, err))
        return false;
    fxb_input_number(inputs, suffixed(inputs, uniform, "new"), newborn.count);
    const double run_numbers[] = {fmod(alive.first, most),
                                  fmin(fmax(births->per_period, 1), 2 * most),
                                  alive.first < most ? births->burst : 0};
    fxb_input_number(inputs, suffixed(inputs, uniform, "count"), alive.count);
    fxb_input_numbers(inputs, suffixed(inputs, uniform, "run"), run_numbers, 3);
    fxb_input_numbers(inputs, suffixed(inputs, uniform, "pace"),
                      (double[]){now - oldest, births->clock->period, births->interval}, 3);
    return true;
}

static bool fill_table(const struct fxb_supply *supply, const struct fxb_uniform *uniform,
                       const double *times, int count, struct fxb_error *err)
{
    struct fxb_inputs *inputs = supply->inputs;
    const struct fxb_clock *clock = supply->clock;
    const double start = fmin(clock->origin, clock->first);
    float *texel = fxb_input_table(inputs, suffixed(inputs, uniform, "table"), count);
    for (int i = 0; i < count; i++, texel += 4) {
        double numbers[4];
        if (!fxb_value_at(uniform->value, fmax(fxb_clock_wrap(clock, times[i]), start), numbers,
                          err))
            return false;
        for (int j = 0; j < uniform->value->size; j++)
            texel[j] = (float)numbers[j];
    }
    return true;
}

bool fxb_history_supply(const struct fxb_uniform *uniform, struct fxb_supply *supply,
                        struct fxb_error *err)
{
    struct fxb_inputs *inputs = supply->inputs;
    if (uniform->derived->kind == FXB_DERIVED_INVERSE)
        return supply_births(uniform, supply, err);
    double seconds = 0, *times;
    if (uniform->seconds && !fxb_value_at(uniform->seconds, supply->time, &seconds, err))
        return false;
    fxb_input_number(inputs, suffixed(inputs, uniform, "seconds"), seconds);
    if (uniform->value->is_constant) {
        fxb_input_numbers(inputs, suffixed(inputs, uniform, "now"), uniform->value->last,
                          uniform->value->size);
        return true;
    }
    if (uniform->births) {
        struct fxb_alive alive;
        return find_births(supply, uniform->births, &alive, &times, err) &&
               fill_table(supply, uniform, times, alive.count, err);
    }
    times = FXB_NEW(supply->inputs->arena, double, uniform->samples);
    for (int i = 0; i < uniform->samples; i++)
        times[i] = supply->time - seconds * i / (uniform->samples - 1);
    return fill_table(supply, uniform, times, uniform->samples, err);
}
