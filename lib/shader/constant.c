#include "shader/constant.h"

#include "base/limits.h"
#include "shader/declaration.h"
#include "shader/hlsl_type.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 65536, LONGEST_OPERAND = 16, DEEPEST_LIST = 4 };

struct reader {
    struct fxb_arena *arena;
    const struct fxb_map *constants;
    struct fxb_token *token;
    int depth;
};

enum operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LEFT,
    RIGHT,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    LESS,
    MORE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERATION_COUNT
};

/* Each comes before any that it starts with. */
static const struct {
    const char *symbols;
    int precedence;
} operations[OPERATION_COUNT] = {
    [OR] = {"||", 1},      [AND] = {"&&", 2},       [EQUAL] = {"==", 6},   [UNEQUAL] = {"!=", 6},
    [AT_MOST] = {"<=", 7}, [AT_LEAST] = {">=", 7},  [LEFT] = {"<<", 8},    [RIGHT] = {">>", 8},
    [BIT_OR] = {"|", 3},   [BIT_XOR] = {"^", 4},    [BIT_AND] = {"&", 5},  [LESS] = {"<", 7},
    [MORE] = {">", 7},     [ADD] = {"+", 9},        [SUBTRACT] = {"-", 9}, [MULTIPLY] = {"*", 10},
    [DIVIDE] = {"/", 10},  [REMAINDER] = {"%", 10},
};

static double to_radians(double degrees)
{
    return degrees * M_PI / 180;
}

static const struct {
    const char *name;
    double (*apply)(double);
} functions[] = {{"sin", sin},   {"cos", cos},           {"tan", tan},   {"asin", asin},
                 {"acos", acos}, {"sqrt", sqrt},         {"abs", fabs},  {"exp", exp},
                 {"exp2", exp2}, {"log", log},           {"log2", log2}, {"floor", floor},
                 {"ceil", ceil}, {"radians", to_radians}};

static const struct {
    const char *name;
    double (*apply)(double, double);
    bool keeps_whole;
} functions_of_two[] = {{"pow", pow, false}, {"min", fmin, true}, {"max", fmax, true}};

static uint32_t bits_of(double number)
{
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

static double operate(enum operation operation, double a, double b)
{
    const double results[OPERATION_COUNT] = {
        [OR] = a != 0 || b != 0,
        [AND] = a != 0 && b != 0,
        [EQUAL] = a == b,
        [UNEQUAL] = a != b,
        [AT_MOST] = a <= b,
        [AT_LEAST] = a >= b,
        [LEFT] = a * exp2(b),
        [RIGHT] = floor(a / exp2(b)),
        [BIT_OR] = bits_of(a) | bits_of(b),
        [BIT_XOR] = bits_of(a) ^ bits_of(b),
        [BIT_AND] = bits_of(a) & bits_of(b),
        [LESS] = (a < b),
        [MORE] = (a > b),
        [ADD] = a + b,
        [SUBTRACT] = a - b,
        [MULTIPLY] = a * b,
        [DIVIDE] = a / b,
        [REMAINDER] = fmod(a, b),
    };
    return results[operation];
}

static bool accept(struct reader *reader, const char *symbols)
{
    size_t count = 0;
    for (; symbols[count]; count++)
        if (reader->token[count].kind != FXB_TOKEN_SYMBOL ||
            *reader->token[count].text != symbols[count])
            return false;
    reader->token += count;
    return true;
}

static struct fxb_constant create(const struct reader *reader, int count, bool is_whole)
{
    return (struct fxb_constant){FXB_NEW(reader->arena, double, count), count, 0, is_whole};
}

/* A scalar stands for every component. */
static double component(const struct fxb_constant *numbers, int index)
{
    return numbers->items[numbers->count == 1 ? 0 : index];
}

/* Of two vectors, the shorter counts, as in HLSL. */
static int joint_count(const struct fxb_constant *left, const struct fxb_constant *right)
{
    const bool keeps_left = right->count == 1 || (left->count > 1 && left->count < right->count);
    return keeps_left ? left->count : right->count;
}

static bool read_expression(struct reader *reader, struct fxb_constant *out);
static bool read_operand(struct reader *reader, struct fxb_constant *out);

/* Joins the items up to the closing bracket. */
static bool read_list(struct reader *reader, const char *close, struct fxb_constant *out)
{
    *out = (struct fxb_constant){.is_whole = true};
    do {
        struct fxb_constant item;
        if (out->count && fxb_token_is(reader->token, close))
            break;
        /* Items are copied, so a long one must be written out, and not deep within others. */
        const struct fxb_token *first = reader->token;
        if (!read_expression(reader, &item) || out->count + item.count > MOST_NUMBERS ||
            (item.count > LONGEST_OPERAND &&
             (reader->depth > DEEPEST_LIST ||
              item.count > LONGEST_OPERAND * (reader->token - first))))
            return false;
        for (int i = 0; i < item.count; i++)
            *FXB_APPEND(reader->arena, out->items, out->count) = item.items[i];
        out->is_whole &= item.is_whole;
    } while (accept(reader, ","));
    return accept(reader, close);
}

static bool convert(const struct reader *reader, const struct fxb_hlsl_type *type,
                    struct fxb_constant *numbers)
{
    const struct fxb_constant from = *numbers;
    *numbers = create(reader, fxb_hlsl_components(type), type->kind != FXB_HLSL_FLOAT);
    if (from.count != 1 && from.count < numbers->count)
        return false;
    for (int i = 0; i < numbers->count; i++)
        numbers->items[i] = type->kind == FXB_HLSL_BOOL ? component(&from, i) != 0
                            : numbers->is_whole         ? trunc(component(&from, i))
                                                        : component(&from, i);
    return true;
}

/* GLSL's constructors convert as HLSL's do, but one number makes a matrix's diagonal. */
static bool construct(const struct reader *reader, const struct fxb_token *name,
                      struct fxb_constant *numbers)
{
    const char letter = *name->text;
    const struct fxb_hlsl_type type = {letter == 'b'          ? FXB_HLSL_BOOL
                                       : strchr("iu", letter) ? FXB_HLSL_INT
                                                              : FXB_HLSL_FLOAT,
                                       .columns = fxb_type_components(name)};
    const int given = numbers->count,
              rows = letter == 'm' ? type.columns / (name->text[3] - '0') : 0;
    if ((rows && given > type.columns) || !convert(reader, &type, numbers))
        return false;
    for (int i = 0; rows && given == 1 && i < numbers->count; i++)
        numbers->items[i] = i / rows == i % rows ? numbers->items[i] : 0;
    return true;
}

static bool read_call_of_two(struct reader *reader, size_t function, struct fxb_constant *out)
{
    struct fxb_constant left, right;
    if (!read_expression(reader, &left) || !accept(reader, ",") ||
        !read_expression(reader, &right) || joint_count(&left, &right) > LONGEST_OPERAND)
        return false;
    *out = create(reader, joint_count(&left, &right),
                  functions_of_two[function].keeps_whole && left.is_whole && right.is_whole);
    for (int i = 0; i < out->count; i++)
        out->items[i] = functions_of_two[function].apply(component(&left, i), component(&right, i));
    return accept(reader, ")");
}

static bool read_call(struct reader *reader, const struct fxb_token *name, struct fxb_constant *out)
{
    for (size_t function = 0; function < FXB_COUNT(functions_of_two); function++)
        if (fxb_token_is(name, functions_of_two[function].name))
            return read_call_of_two(reader, function, out);
    const struct fxb_hlsl_type type = fxb_hlsl_type_named(name);
    if (!read_list(reader, ")", out))
        return false;
    if (type.columns)
        return convert(reader, &type, out);
    if (fxb_type_components(name))
        return construct(reader, name, out);
    out->is_whole = false;
    if (fxb_token_is(name, "normalize")) {
        double length = 0;
        for (int i = 0; i < out->count; i++)
            length = hypot(length, out->items[i]);
        for (int i = 0; i < out->count; i++)
            out->items[i] /= length;
        return true;
    }
    for (size_t function = 0; function < FXB_COUNT(functions); function++) {
        if (!fxb_token_is(name, functions[function].name))
            continue;
        for (int i = 0; i < out->count; i++)
            out->items[i] = functions[function].apply(out->items[i]);
        return true;
    }
    return false;
}

static bool read_name(struct reader *reader, struct fxb_constant *out)
{
    const struct fxb_token *name = reader->token++;
    if (accept(reader, "("))
        return read_call(reader, name, out);
    const struct fxb_constant *known = fxb_map_get(reader->constants, name->text);
    if (!known) {
        *out = create(reader, 1, true);
        out->items[0] = fxb_hlsl_is_like(name, "true");
        return fxb_hlsl_is_like(name, "true false");
    }
    *out = *known;
    if (!accept(reader, "["))
        return true;
    struct fxb_constant index;
    out->count = known->stride ? known->stride : 1;
    out->stride = 0;
    if (!read_expression(reader, &index) || !(index.items[0] >= 0) ||
        (trunc(index.items[0]) + 1) * out->count > known->count)
        return false;
    out->items += (ptrdiff_t)index.items[0] * out->count;
    return accept(reader, "]");
}

static bool read_prefixed(struct reader *reader, struct fxb_constant *out)
{
    const char sign = *reader->token++->text;
    struct fxb_constant operand;
    if (!read_operand(reader, &operand) || operand.count > LONGEST_OPERAND)
        return false;
    *out = create(reader, operand.count, operand.is_whole);
    for (int i = 0; i < out->count; i++)
        out->items[i] = sign == '!'   ? operand.items[i] == 0
                        : sign == '-' ? 0 - operand.items[i]
                                      : operand.items[i];
    return true;
}

static bool read_primary(struct reader *reader, struct fxb_constant *out)
{
    const struct fxb_token *token = reader->token;
    if (token->kind == FXB_TOKEN_WORD)
        return read_name(reader, out);
    if (token->kind == FXB_TOKEN_NUMBER) {
        *out = create(reader, 1, strpbrk(token->text, "xX") || !strpbrk(token->text, ".eEfFhH"));
        out->items[0] = strtod(reader->token++->text, NULL);
        return true;
    }
    if (fxb_token_among(token, "+ - !"))
        return read_prefixed(reader, out);
    if (accept(reader, "{"))
        return read_list(reader, "}", out);
    if (!accept(reader, "("))
        return false;
    const struct fxb_hlsl_type cast = fxb_hlsl_type_named(reader->token);
    if (cast.columns && fxb_token_is(reader->token + 1, ")")) {
        reader->token += 2;
        return read_operand(reader, out) && convert(reader, &cast, out);
    }
    /* `(1, 0, 0)` is C's comma operator here too, whatever its author meant. */
    do
        if (!read_expression(reader, out))
            return false;
    while (accept(reader, ","));
    return accept(reader, ")");
}

static bool read_operand(struct reader *reader, struct fxb_constant *out)
{
    const bool ok = ++reader->depth <= FXB_MAX_NESTING && read_primary(reader, out);
    reader->depth--;
    return ok;
}

static bool read_operations(struct reader *reader, int above, struct fxb_constant *out)
{
    if (!read_operand(reader, out))
        return false;
    for (;;) {
        struct fxb_token *before = reader->token;
        enum operation operation = OR;
        while (operation < OPERATION_COUNT && !accept(reader, operations[operation].symbols))
            operation++;
        if (operation == OPERATION_COUNT || operations[operation].precedence <= above) {
            reader->token = before;
            return true;
        }
        struct fxb_constant left = *out, right;
        if (!read_operations(reader, operations[operation].precedence, &right))
            return false;
        const int count = joint_count(&left, &right);
        if (count > LONGEST_OPERAND)
            return false;
        *out = create(reader, count, left.is_whole && right.is_whole);
        for (int i = 0; i < count; i++) {
            const double result = operate(operation, component(&left, i), component(&right, i));
            out->items[i] = out->is_whole ? trunc(result) : result;
        }
    }
}

static bool read_expression(struct reader *reader, struct fxb_constant *out)
{
    if (!read_operations(reader, 0, out))
        return false;
    if (!accept(reader, "?"))
        return true;
    struct fxb_constant choices[2];
    const bool ok = ++reader->depth <= FXB_MAX_NESTING && read_expression(reader, &choices[0]) &&
                    accept(reader, ":") && read_expression(reader, &choices[1]);
    reader->depth--;
    if (ok)
        *out = choices[out->items[0] == 0];
    return ok;
}

struct fxb_token *fxb_constant_evaluate(struct fxb_arena *arena, const struct fxb_map *constants,
                                        struct fxb_token *token, struct fxb_constant *out)
{
    struct reader reader = {.arena = arena, .constants = constants, .token = token};
    bool ok = read_expression(&reader, out);
    /* An array that is only named was checked when it was read. */
    for (int i = 0; ok && !out->stride && i < out->count; i++)
        ok = isfinite(out->items[i]);
    return ok ? reader.token : NULL;
}
