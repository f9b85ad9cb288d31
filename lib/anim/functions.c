#include "anim/functions.h"

#include "base/hash.h"

#include <math.h>
#include <muParserDLL.h>
#include <string.h>

static double fract(double x)
{
    return x - floor(x);
}

static double radians(double degrees)
{
    return degrees * M_PI / 180;
}

static double degrees(double radians)
{
    return radians * 180 / M_PI;
}

static double mod(double x, double y)
{
    return x - y * floor(x / y);
}

static double step(double edge, double x)
{
    return x >= edge;
}

static double mix(double a, double b, double share)
{
    return a + (b - a) * share;
}

/* Unlike fmin and fmax, this passes NaN on, so that it is reported. */
static double clamp(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

static double smoothstep(double low, double high, double x)
{
    const double share = low == high ? step(low, x) : clamp((x - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

/* From 0 to below 1. */
static double random_of(void *seed, const double *numbers, int count)
{
    uint64_t hash = *(uint32_t *)seed;
    for (int i = 0; i < count; i++) {
        const double number = numbers[i] + 0.0; /* -0 is 0 */
        hash = fxb_hash(&number, sizeof number, hash);
    }
    return ldexp((double)(hash >> 11), -53);
}

/* From -1 to 1, smooth along the first argument; the others pick another curve. */
static double noise_of(void *seed, const double *numbers, int count)
{
    const double cell = floor(numbers[0]), curve = random_of(seed, numbers + 1, count - 1);
    const double left = random_of(seed, (double[]){cell, curve}, 2);
    const double right = random_of(seed, (double[]){cell + 1, curve}, 2);
    return 2 * mix(left, right, smoothstep(0, 1, numbers[0] - cell)) - 1;
}

/* Those with no code are muparser's own. */
static const struct {
    const char *name, *usage;
    muFun1_t one;
    muFun2_t two;
    muFun3_t three;
    muMultFunUserData_t seeded;
} functions[] = {
    {"floor", "floor(x)", .one = floor},
    {"ceil", "ceil(x)", .one = ceil},
    {"round", "round(x)", .one = round},
    {"fract", "fract(x)", .one = fract},
    {"radians", "radians(degrees)", .one = radians},
    {"degrees", "degrees(radians)", .one = degrees},
    {"mod", "mod(a, b)", .two = mod},
    {"pow", "pow(x, power)", .two = pow},
    {"hypot", "hypot(x, y)", .two = hypot},
    {"step", "step(edge, x)", .two = step},
    {"mix", "mix(a, b, share)", .three = mix},
    {"clamp", "clamp(x, low, high)", .three = clamp},
    {"smoothstep", "smoothstep(low, high, x)", .three = smoothstep},
    {"random", "random(n), which gives another number for each n, as in random(frame)",
     .seeded = random_of},
    {"noise", "noise(x), as in noise(4 * t)", .seeded = noise_of},
    {"sin", .usage = "sin(radians)"},
    {"cos", .usage = "cos(radians)"},
    {"tan", .usage = "tan(radians)"},
    {"asin", .usage = "asin(x)"},
    {"acos", .usage = "acos(x)"},
    {"atan", .usage = "atan(x) or atan2(y, x)"},
    {"atan2", .usage = "atan2(y, x)"},
    {"sqrt", .usage = "sqrt(x)"},
    {"exp", .usage = "exp(x)"},
    {"log", .usage = "log(x)"},
    {"log2", .usage = "log2(x)"},
    {"abs", .usage = "abs(x)"},
    {"sign", .usage = "sign(x)"},
    {"min", .usage = "min(a, b, ...)"},
    {"max", .usage = "max(a, b, ...)"},
};

void fxb_functions_define(void *parser, uint32_t *seed)
{
    for (size_t i = 0; i < FXB_COUNT(functions); i++) {
        const char *name = functions[i].name;
        if (functions[i].one)
            mupDefineFun1(parser, name, functions[i].one, true);
        else if (functions[i].two)
            mupDefineFun2(parser, name, functions[i].two, true);
        else if (functions[i].three)
            mupDefineFun3(parser, name, functions[i].three, true);
        else if (functions[i].seeded)
            mupDefineMultFunUserData(parser, name, functions[i].seeded, seed, false);
    }
    /* From 2.3.5 muparser has an rnd() with state, which would make each bake differ. */
    mupDefineMultFunUserData(parser, "rnd", random_of, seed, false);
}

const char *fxb_function_usage(const char *name)
{
    for (size_t i = 0; i < FXB_COUNT(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return functions[i].usage;
    return NULL;
}

void fxb_functions_offer(struct fxb_suggestion *suggestion)
{
    for (size_t i = 0; i < FXB_COUNT(functions); i++)
        fxb_suggestion_offer(suggestion, functions[i].name);
}
