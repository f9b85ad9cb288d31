#include "anim/calculus.h"
#include "anim/parse.h"
#include "support/test.h"

#include <pthread.h>

static const struct fxb_clock one_shot = {.duration = 1.1, .fps = 10};
static const struct fxb_clock looping = {.duration = 2, .fps = 10, .repeats = true, .period = 2};

static const struct fxb_json *json_of(const char *text)
{
    return fxb_json_argument(test_arena(), "test", test_json(text));
}

static const struct fxb_scope *scope_of(const struct fxb_clock *clock, const char *vars)
{
    struct fxb_load *load = FXB_NEW(test_arena(), struct fxb_load, 1);
    load->arena = test_arena();
    struct fxb_scope *scope = fxb_scope_create(load);
    scope->clock = clock;
    const struct fxb_json *json = json_of(vars);
    for (int i = 0; i < json->count; i++)
        fxb_scope_define(scope, json->items[i]->key, json->items[i], NULL);
    return scope;
}

static struct fxb_value *parse(const struct fxb_scope *scope, const char *text,
                               struct fxb_shape shape)
{
    struct fxb_value *value;
    struct fxb_error err;
    check_ok(fxb_value_parse(scope, json_of(text), shape, &value, &err), &err);
    return value;
}

static double component(struct fxb_value *value, double time, int index)
{
    double numbers[FXB_VALUE_MAX];
    struct fxb_error err;
    check_ok(fxb_value_at(value, time, numbers, &err), &err);
    return numbers[index];
}

static double number(const char *text, double time)
{
    return component(
        parse(scope_of(&one_shot, "{'a': 2, 'b': 'a * t', 'p': [3, 4]}"), text, FXB_SCALAR), time,
        0);
}

static void expressions_see_the_clock_the_vars_and_the_helpers(void **state)
{
    (void)state;
    check_near(number("t + frame", 0.3), 3.3, 1e-12);
    check_near(number("progress", 0.4), 0.4, 1e-12);
    check_near(number("progress", 1), 1, 0);
    check_near(component(parse(scope_of(&looping, "{}"), "progress", FXB_SCALAR), 1.9, 0), 0.95,
               1e-12);
    check_near(number("b + hypot(p.x, p.y)", 0.25), 5.5, 1e-12);
    check_near(number("mod(-1, 3) + floor(-0.5) + mix(2, 4, 0.25) + clamp(7, 0, 1)", 0), 4.5, 0);
    check_near(number("smoothstep(0, 2, 0.5)", 0), 0.15625, 0);
    check_near(number("t >= 0.5 && t != 1 ? tau : pi", 0.5), 2 * M_PI, 0);
    check_near(number("random(frame)", 0.31), number("random(3)", 0), 0);
    check(number("random(1)", 0) != number("random(2)", 0));
    check_near(number("noise(t)", 0.999), number("noise(t)", 1.001), 1e-4);
}

static void mistakes_in_values_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"'t = 3'", "cannot assign"},
        {"'1,5'", "write decimals as 1.5"},
        {"'t % 2'", "use mod(a, b)"},
        {"'helth * 2'", "did you mean \"health\"?"},
        {"'sinn(t)'", "did you mean \"sin\"?"},
        {"'2 * (t'", "not a valid expression"},
        {"'random()'", "random has too few arguments; write random(n), which gives another"},
        {"'atan(1, t)'", "atan has too many arguments; write atan(x) or atan2(y, x)"},
        {"'mix(1, 2)'", "write mix(a, b, share)"},
        {"'noise * 2'", "\"noise\" is a function, and needs \"(\" straight after it"},
        {"'t ** 2'", "write a ^ b"},
        {"'!t'", "write a == 0"},
        {"'1 / count'", "only a layer with \"repeat\""},
        {"'time * 2'", "the time in seconds is \"t\""},
        {"'lerp(0, 1, t)'", "use mix(a, b, share)"},
        {"'index / 4'", "only a layer with \"repeat\""},
        {"[1, 0]", "not an array of 2; to change it over time, write {\"keys\""},
        {"'1 / 0'", "the result is infinite"},
        {"'a + 1'", "depends on itself"},
        {"'$helth'", "did you mean \"health\"?"},
        {"1.5", "1.5 is out of range; use 0 to 1"},
        {"'$health'", "3 is out of range"},
        {"{'keys': [{'t': 1, 'value': 0}, {'t': 0, 'value': 1}]}", "comes before"},
        {"{'keys': [{'t': 1, 'value': 0, 'ease': 'out-cubik'}]}", "did you mean \"out-cubic\"?"},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        struct fxb_value *value;
        struct fxb_error err;
        check(!fxb_value_parse(scope_of(&one_shot, "{'health': 3, 'a': 'b', 'b': 'a'}"),
                               json_of(cases[i][0]), (struct fxb_shape){.size = 1, .max = 1},
                               &value, &err));
        check_contains(test_describe(&err), cases[i][1]);
    }
}

static void an_animated_value_is_clamped_and_must_stay_finite(void **state)
{
    (void)state;
    const struct fxb_scope *scope = scope_of(&one_shot, "{}");
    check_near(component(parse(scope, "4 * t", (struct fxb_shape){.size = 1, .max = 1}), 1, 0), 1,
               0);
    double result;
    struct fxb_error err;
    check(!fxb_value_at(parse(scope, "1 / (frame - 7)", FXB_SCALAR), 0.7, &result, &err));
    check_contains(err.message, "at frame 7");
}

static double eased(const char *ease, double share)
{
    return number(
        test_format("{'keys': [{'t': 0, 'value': 0}, {'t': '100%%', 'value': 1, 'ease': %s}]}",
                    ease),
        share);
}

static void keys_follow_the_published_easing_curves(void **state)
{
    (void)state;
    check_near(eased("'linear'", 0.3), 0.3, 1e-12);
    check_near(eased("'step'", 0.99), 0, 0);
    check_near(eased("'step'", 1), 1, 0);
    check_near(eased("'out-cubic'", 0.5), 0.875, 1e-12);
    check_near(eased("'easeInOutQuad'", 0.25), 0.125, 1e-12);
    check_near(eased("'in-back'", 0.5), 2.70158 * 0.125 - 1.70158 * 0.25, 1e-12);
    check_near(eased("'out-elastic'", 0.2), exp2(-2) * sin(1.25 * 2 * M_PI / 3) + 1, 1e-12);
    check_near(eased("'out-bounce'", 0.5), 7.5625 * pow(0.5 - 1.5 / 2.75, 2) + 0.75, 1e-12);
    /* The CSS curve at its parameter's middle: x = 0.3125, y = 0.5375. */
    check_near(eased("'ease'", 0.3125), 0.5375, 1e-6);
    check_near(eased("[0.25, 0.1, 0.25, 1]", 0.3125), 0.5375, 1e-6);
    check_near(eased("'linear'", -1), 0, 0);
    check_near(eased("'linear'", 5), 1, 0);
}

static void an_ease_on_the_key_where_a_move_starts_gets_a_notice(void **state)
{
    (void)state;
    const struct fxb_scope *scope = scope_of(&one_shot, "{}");
    parse(scope, "{'keys': [{'t': 0, 'value': 0}, {'t': 1, 'value': 1, 'ease': 'ease'}]}",
          FXB_SCALAR);
    parse(scope,
          "{'keys': [{'t': 0, 'value': 0, 'ease': 'step'}, {'t': 1, 'value': 1, 'ease': 'step'}]}",
          FXB_SCALAR);
    assert_int_equal(scope->load->notice_count, 0);
    parse(scope, "{'keys': [{'t': 0, 'value': 0, 'ease': 'ease'}, {'t': 1, 'value': 1}]}",
          FXB_SCALAR);
    assert_int_equal(scope->load->notice_count, 1);
    check_contains(scope->load->notices[0], "keys[0].ease: an ease on the first key does nothing");
}

static void a_channel_may_be_a_var_with_the_name_of_a_colour(void **state)
{
    (void)state;
    const struct fxb_scope *scope = scope_of(&one_shot, "{'red': 0.25}");
    check_near(component(parse(scope, "['red', 0, 0]", FXB_COLOR), 0, 0), 0.25, 0);
}

static void colours_are_css(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double want[4];
    } cases[] = {
        {"'#f80'", {255, 136, 0, 255}},
        {"'#11223344'", {17, 34, 51, 68}},
        {"'RebeccaPurple'", {102, 51, 153, 255}},
        {"'rgb(255, 128, 0)'", {255, 128, 0, 255}},
        {"'rgba(100% 0 0 / 50%)'", {255, 0, 0, 127.5}},
        {"'hsl(120, 100%, 25%)'", {0, 127.5, 0, 255}},
        {"'hsl(210deg 50% 50%)'", {63.75, 127.5, 191.25, 255}},
        {"[1, 't', 0]", {255, 127.5, 0, 255}},
        {"{'color': '$accent', 'alpha': 0.5}", {0, 0, 255, 127.5}},
        {"{'keys': [{'t': 0, 'value': 'red'}, {'t': 1, 'value': 'transparent'}]}",
         {255, 0, 0, 127.5}},
    };
    for (size_t i = 0; i < FXB_COUNT(cases); i++) {
        struct fxb_value *color =
            parse(scope_of(&one_shot, "{'accent': 'blue'}"), cases[i].text, FXB_COLOR);
        for (int c = 0; c < 4; c++)
            check_near(255 * component(color, 0.5, c), cases[i].want[c], 1e-9);
    }
}

static struct fxb_value *integral(const struct fxb_clock *clock, const char *rate, double cycle)
{
    const struct fxb_scope *scope = scope_of(clock, "{}");
    struct fxb_value *sum, *per_period;
    struct fxb_error err;
    check_ok(fxb_value_integral(scope, parse(scope, rate, FXB_SCALAR), cycle, json_of("0"), &sum,
                                &per_period, &err),
             &err);
    return sum;
}

static void an_integral_is_right_in_any_order(void **state)
{
    (void)state;
    struct fxb_value *shuffled = integral(&one_shot, "2 + cos(3 * t)", 0);
    uint64_t seed = 1;
    for (int i = 0; i < 200; i++) {
        const double time = test_random(&seed, 4000) / 100.0 - 10;
        const double got = component(shuffled, time, 0);
        check_near(got, 2 * time + sin(3 * time) / 3, 1e-6);
        check_near(got, component(integral(&one_shot, "2 + cos(3 * t)", 0), time, 0), 0);
    }
}

static void a_loop_holds_whole_cycles(void **state)
{
    (void)state;
    check_near(component(integral(&looping, "1.3", 1), 2, 0), 3, 1e-9);
    check_near(component(integral(&looping, "-0.01", 1), 2, 0), -1, 1e-9);
    check_near(component(integral(&looping, "0", 1), 2, 0), 0, 0);
    struct fxb_value *rising = integral(&looping, "1.1 * t", 1);
    check_near(component(rising, 1, 0), 0.5, 1e-9);
    check_near(component(rising, -1, 0), -1.5, 1e-9);
}

static const char *mistake_in(const struct fxb_scope *scope, const char *text,
                              struct fxb_error *err)
{
    struct fxb_value *value;
    return fxb_value_parse(scope, fxb_json_argument(scope->arena, "test", text), FXB_SCALAR, &value,
                           err)
               ? ""
               : err->message;
}

static void a_long_mistake_is_named(void **state)
{
    (void)state;
    char text[15000] = "1 ";
    memset(text + 2, '#', sizeof text - 3);
    struct fxb_error err;
    check_contains(mistake_in(scope_of(NULL, "{}"), text, &err), "malformed at position 2");
}

/* Returns NULL if every message quoted the symbol. */
static void *misplace(void *symbol)
{
    bool ok = true;
    for (int i = 0; ok && i < 2000; i++) {
        struct fxb_load load = {.arena = fxb_arena_create()};
        const struct fxb_scope *scope = fxb_scope_create(&load);
        struct fxb_error err;
        ok = strstr(mistake_in(scope, fxb_format(load.arena, "1 %s", (char *)symbol), &err),
                    fxb_format(load.arena, "token \"%s", (char *)symbol));
        fxb_arena_free(load.arena);
    }
    return ok ? NULL : symbol;
}

static void each_thread_gets_its_own_message(void **state)
{
    (void)state;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, misplace, "#"), 0);
    void *own = misplace("@"), *other;
    pthread_join(thread, &other);
    check(!own && !other);
}

static void a_var_is_a_vector_wherever_it_says_so(void **state)
{
    (void)state;
    const struct fxb_scope *scope =
        scope_of(&one_shot, "{'p': [3, 4], 'q': 'p', 'squash': {'keys': [{'t': 0, 'value': 1}, "
                            "{'t': 1, 'value': [2, 0.5]}]}}");
    const struct fxb_shape pair = {.size = 2};
    check_near(component(parse(scope, "$q", pair), 0, 1), 4, 0);
    check_near(component(parse(scope, "$squash", pair), 0.5, 0), 1.5, 1e-12);
    check_near(component(parse(scope, "$squash", pair), 0.5, 1), 0.75, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(expressions_see_the_clock_the_vars_and_the_helpers),
        TEST(mistakes_in_values_are_named),
        TEST(an_animated_value_is_clamped_and_must_stay_finite),
        TEST(keys_follow_the_published_easing_curves),
        TEST(an_ease_on_the_key_where_a_move_starts_gets_a_notice),
        TEST(a_channel_may_be_a_var_with_the_name_of_a_colour),
        TEST(colours_are_css),
        TEST(an_integral_is_right_in_any_order),
        TEST(a_loop_holds_whole_cycles),
        TEST(a_long_mistake_is_named),
        TEST(each_thread_gets_its_own_message),
        TEST(a_var_is_a_vector_wherever_it_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
