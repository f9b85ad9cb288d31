#include "anim/calculus.h"

#include <math.h>

enum { CELLS_PER_MARK = 64, MOST_CELLS = 1 << 24 };

/* The running sum in one direction from the origin. Every sum is reached by the same additions,
 * from the mark before it, so the order of the questions cannot change the answers. */
struct running_sum {
    double *marks;
    int mark_count;
    int cell; /* the last one asked for, since frames mostly come in order */
    double sum;
};

struct integral {
    struct fxb_value base;
    struct fxb_arena *arena;
    const struct fxb_clock *clock;
    struct fxb_value *rate;
    const struct fxb_json *place;
    struct running_sum sums[2];
    double cycle;
    double unscaled_gain, scale; /* the scale is 0 until a period is summed */
};

struct gain {
    struct fxb_value base;
    struct integral *integral;
};

/* Two-point Gauss-Legendre: exact for cubics, and it never samples a jump on a cell's border. */
static bool add_stretch(const struct integral *integral, double from, double length, double *sum,
                        struct fxb_error *err)
{
    const double middle = from + length / 2, reach = length / sqrt(12);
    double early, late;
    if (!fxb_value_at(integral->rate, middle - reach, &early, err) ||
        !fxb_value_at(integral->rate, middle + reach, &late, err))
        return false;
    *sum += length * (early + late) / 2;
    return true;
}

static bool check_reach(const struct integral *integral, double elapsed, struct fxb_error *err)
{
    return fabs(elapsed) * integral->clock->fps * FXB_CELLS_PER_FRAME <= MOST_CELLS ||
           fxb_json_reject(err, integral->place,
                           "%g s is past the limit of %d frames for summing an animated rate",
                           elapsed, MOST_CELLS / FXB_CELLS_PER_FRAME);
}

static bool sum_to(struct integral *integral, double time, double *out, struct fxb_error *err)
{
    const struct fxb_clock *clock = integral->clock;
    const double elapsed = time - clock->origin;
    if (integral->rate->is_constant) {
        *out = integral->rate->last[0] * elapsed;
        return true;
    }
    const double step = copysign(1 / (clock->fps * FXB_CELLS_PER_FRAME), elapsed);
    if (!check_reach(integral, elapsed, err))
        return false;
    const int cell = (int)(elapsed / step);
    struct running_sum *running = &integral->sums[step < 0];
    const int mark = (int)fmin(floor((double)cell / CELLS_PER_MARK), running->mark_count);
    if (cell < running->cell || mark * CELLS_PER_MARK > running->cell) {
        running->cell = mark * CELLS_PER_MARK;
        running->sum = mark ? running->marks[mark - 1] : 0;
    }
    while (running->cell < cell) {
        if (!add_stretch(integral, clock->origin + running->cell * step, step, &running->sum, err))
            return false;
        if (++running->cell == (running->mark_count + 1) * CELLS_PER_MARK)
            *FXB_APPEND(integral->arena, running->marks, running->mark_count) = running->sum;
    }
    *out = running->sum;
    const double rest = elapsed - cell * step;
    return rest == 0 || add_stretch(integral, time - rest, rest, out, err);
}

static bool find_scale(struct integral *integral, struct fxb_error *err)
{
    const struct fxb_clock *clock = integral->clock;
    if (integral->scale != 0)
        return true;
    double before, after;
    if (!sum_to(integral, clock->first, &before, err) ||
        !sum_to(integral, clock->first + clock->period, &after, err))
        return false;
    integral->unscaled_gain = after - before;
    /* A rate that swings back to where it began already loops. */
    const double cycles = integral->cycle != 0 ? fabs((after - before) / integral->cycle) : 0;
    integral->scale = cycles > 1e-6 ? fmax(round(cycles), 1) / cycles : 1;
    return true;
}

static bool compute_integral(struct fxb_value *self, double time, double *out,
                             struct fxb_error *err)
{
    struct integral *integral = (struct integral *)self;
    const double wrapped = fxb_clock_wrap(integral->clock, time);
    if (!find_scale(integral, err) || !sum_to(integral, wrapped, out, err))
        return false;
    if (wrapped != time)
        *out += round((time - wrapped) / integral->clock->period) * integral->unscaled_gain;
    *out *= integral->scale;
    return true;
}

static bool compute_gain(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    (void)time;
    struct integral *integral = ((struct gain *)self)->integral;
    if (!find_scale(integral, err))
        return false;
    *out = integral->unscaled_gain * integral->scale;
    return true;
}

bool fxb_value_integral(const struct fxb_scope *scope, struct fxb_value *rate, double cycle,
                        const struct fxb_json *place, struct fxb_value **out,
                        struct fxb_value **per_period, struct fxb_error *err)
{
    const struct fxb_clock *clock = scope->clock;
    if (rate->is_constant && rate->last[0] == 0) {
        *out = *per_period = rate;
        return true;
    }
    struct integral *integral =
        fxb_value_create(scope->arena, sizeof *integral, 1, compute_integral);
    integral->arena = scope->arena;
    integral->clock = clock;
    integral->rate = rate;
    integral->place = place;
    integral->cycle = cycle;
    integral->scale = clock->period > 0 ? 0 : 1;
    struct gain *gain = fxb_value_create(scope->arena, sizeof *gain, 1, compute_gain);
    gain->integral = integral;
    *out = &integral->base;
    *per_period = &gain->base;
    if (rate->is_constant || clock->period <= 0)
        return fxb_value_freeze(*per_period, err);
    /* Any frame of a loop needs all its marks. They count twice, as their array doubles. */
    const double start = clock->first - clock->origin, reach = fmax(-start, start + clock->period);
    if (!check_reach(integral, reach, err))
        return false;
    const size_t marks = (size_t)(reach * clock->fps * FXB_CELLS_PER_FRAME / CELLS_PER_MARK);
    scope->load->charged += 2 * sizeof(double) * marks;
    return true;
}

struct rate {
    struct fxb_value base;
    struct fxb_value *of;
    double fps;
};

static bool compute_rate(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    const struct rate *rate = (struct rate *)self;
    double before, after;
    if (!fxb_value_at(rate->of, time - 0.5 / rate->fps, &before, err)) {
        /* sqrt(t) has no value before the first frame, yet is a fair thing to write. */
        if (!fxb_value_at(rate->of, time, &before, err))
            return false;
    }
    if (!fxb_value_at(rate->of, time + 0.5 / rate->fps, &after, err))
        return false;
    *out = (after - before) * rate->fps;
    return true;
}

struct fxb_value *fxb_value_rate(const struct fxb_scope *scope, struct fxb_value *of)
{
    if (of->is_constant)
        return fxb_value_number(scope->arena, 0);
    struct rate *rate = fxb_value_create(scope->arena, sizeof *rate, 1, compute_rate);
    rate->of = of;
    rate->fps = scope->clock->fps;
    return &rate->base;
}

double fxb_most_spacing(const struct fxb_clock *clock)
{
    enum { MOST_SAMPLES = 1 << 16 };
    return fmax(1 / clock->fps, clock->duration / MOST_SAMPLES);
}

bool fxb_value_most(struct fxb_arena *arena, const struct fxb_clock *clock, struct fxb_value *value,
                    struct fxb_value **out, struct fxb_error *err)
{
    const double spacing = fxb_most_spacing(clock);
    const int count = value->is_constant ? 1 : (int)fmax(ceil(clock->duration / spacing - 1e-6), 1);
    double most[FXB_VALUE_MAX] = {0}, numbers[FXB_VALUE_MAX];
    for (int i = 0; i < count; i++) {
        if (!fxb_value_at(value, clock->first + i * spacing, numbers, err))
            return false;
        for (int j = 0; j < value->size; j++)
            most[j] = i ? fmax(most[j], numbers[j]) : numbers[j];
    }
    *out = fxb_value_constant(arena, most, value->size);
    return true;
}
