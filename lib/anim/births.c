#include "anim/births.h"

#include "anim/calculus.h"
#include "base/limits.h"

#include <math.h>

/* A birth that falls on a frame must not depend on rounding, or a loop would not repeat. */
#define COUNT_SLACK 1e-6

/* The integral, from the origin to `elapsed` seconds after it. */
static bool sum_at(const struct fxb_births *births, double elapsed, double *out,
                   struct fxb_error *err)
{
    if (!fxb_value_at(births->integral, births->clock->origin + elapsed, out, err))
        return false;
    *out -= births->base;
    return true;
}

/* How many were born up to `time`, as whole periods and the births since. */
static bool born_by(const struct fxb_births *births, double time, double *periods, double *since,
                    struct fxb_error *err)
{
    const double period = births->clock->period, elapsed = time - births->clock->origin;
    *periods = period > 0 ? floor((elapsed + FXB_TIME_SLACK) / period) : 0;
    *since = 0;
    if (period <= 0 && elapsed < -FXB_TIME_SLACK)
        return true;
    if (!sum_at(births, fmax(elapsed - *periods * period, 0), since, err))
        return false;
    *since = births->burst + floor(*since + 0.5 + COUNT_SLACK);
    return true;
}

/* This sums a whole period, so it waits until a frame needs it. */
static bool settle(struct fxb_births *births, struct fxb_error *err)
{
    const struct fxb_clock *clock = births->clock;
    double streamed;
    if (!fxb_value_at(births->gain, clock->origin, &streamed, err))
        return false;
    /* A loop's integral wraps, and so may be other than 0 at the origin. */
    if (clock->period > 0 && !fxb_value_at(births->integral, clock->origin, &births->base, err))
        return false;
    streamed = round(streamed);
    if (clock->period > 0)
        births->per_period = births->burst + streamed;
    if (births->rate->is_constant && births->rate->last[0] > 0)
        births->interval = streamed > 0 ? clock->period / streamed : 1 / births->rate->last[0];
    births->is_settled = true;
    return true;
}

bool fxb_births_within(struct fxb_births *births, double time, double seconds,
                       struct fxb_alive *out, struct fxb_error *err)
{
    double early_periods, late_periods, last;
    if ((!births->is_settled && !settle(births, err)) ||
        !born_by(births, time - fmax(seconds, 0), &early_periods, &out->first, err) ||
        !born_by(births, time, &late_periods, &last, err))
        return false;
    const double count = (late_periods - early_periods) * births->per_period + last - out->first;
    if (count > FXB_MAX_INSTANCES)
        return fxb_json_reject(err, births->place,
                               "%.0f particles at frame %.0f pass the limit of %d", count,
                               fxb_clock_frame(births->clock, time), FXB_MAX_INSTANCES);
    if (births->per_period > 0 && out->first >= births->per_period) {
        out->first = 0;
        early_periods++;
    }
    out->start = births->clock->origin + early_periods * births->clock->period;
    out->count = (int)fmax(count, 0);
    return true;
}

bool fxb_births_alive(struct fxb_births *births, double time, struct fxb_alive *out,
                      struct fxb_error *err)
{
    double seconds;
    return fxb_value_at(births->seconds, time, &seconds, err) &&
           fxb_births_within(births, time, seconds, out, err);
}

/* A stretch of time, with the integral at its start, middle and end. Cells lie on a fixed grid,
 * so that a birth has one time whichever frame asks. */
struct cell {
    double index, length, sums[3];
};

static bool enter_cell(const struct fxb_births *births, double index, struct cell *cell,
                       struct fxb_error *err)
{
    cell->index = index;
    for (int i = 0; i < 3; i++)
        if (!sum_at(births, (index + i / 2.0) * cell->length, &cell->sums[i], err))
            return false;
    return true;
}

/* Where the parabola through the cell's sums reaches `sum`: exact for a rate that is linear. */
static double solve_cell(const struct cell *cell, double sum)
{
    const double *sums = cell->sums, wanted = sum - sums[0];
    const double bend = 2 * (sums[0] - 2 * sums[1] + sums[2]), slope = sums[2] - sums[0] - bend;
    const double divisor = slope + sqrt(fmax(slope * slope + 4 * bend * wanted, 0));
    const double share = divisor > 0 ? 2 * wanted / divisor : 0;
    return (cell->index + fmin(fmax(share, 0), 1)) * cell->length;
}

/* Moves on to the cell in which the integral reaches `sum`, before `end` seconds. The first move
 * is found by halving, so that a late frame costs what an early one does. */
static bool find_cell(const struct fxb_births *births, double sum, double end, struct cell *cell,
                      struct fxb_error *err)
{
    const double cells = ceil(end / cell->length);
    if (cell->index < 0) {
        double low = 0, high = cells;
        while (high - low > 1) {
            const double middle = floor((low + high) / 2);
            double there;
            if (!sum_at(births, middle * cell->length, &there, err))
                return false;
            *(there < sum ? &low : &high) = middle;
        }
        return enter_cell(births, low, cell, err);
    }
    while (sum > cell->sums[2] && cell->index + 1 < cells)
        if (!enter_cell(births, cell->index + 1, cell, err))
            return false;
    return true;
}

bool fxb_births_times(const struct fxb_births *births, double time, struct fxb_alive alive,
                      double *out, struct fxb_error *err)
{
    const double period = births->clock->period;
    const struct cell before = {.index = -1,
                                .length = 1 / (births->clock->fps * FXB_CELLS_PER_FRAME)};
    struct cell cell = before;
    double number = alive.first, start = alive.start;
    for (int i = 0; i < alive.count; i++) {
        if (period > 0 && i >= births->per_period) {
            out[i] = out[i - (int)births->per_period] + period;
            continue;
        }
        const double sum = number - births->burst + 0.5;
        out[i] = start + fmax(sum, 0) * births->interval;
        if (sum > 0 && !births->rate->is_constant) {
            if (!find_cell(births, sum, period > 0 ? period : time - start, &cell, err))
                return false;
            out[i] += solve_cell(&cell, sum);
        }
        if (++number == births->per_period) {
            number = 0;
            start += period;
            cell = before;
        }
    }
    return true;
}

static bool compute_count(struct fxb_value *self, double time, double *out, struct fxb_error *err)
{
    struct fxb_alive alive;
    if (!fxb_births_alive((struct fxb_births *)self, time, &alive, err))
        return false;
    *out = alive.count;
    return true;
}

bool fxb_births_create(const struct fxb_scope *scope, struct fxb_value *rate, double burst,
                       struct fxb_value *seconds, const struct fxb_json *place,
                       struct fxb_births **out, struct fxb_error *err)
{
    const struct fxb_clock *clock = scope->clock;
    struct fxb_births *births = *out =
        fxb_value_create(scope->arena, sizeof *births, 1, compute_count);
    births->clock = clock;
    births->place = place;
    births->rate = fxb_value_clamp(scope->arena, rate, 0, HUGE_VAL);
    births->seconds = seconds;
    births->burst = round(fmax(burst, 0));
    if (!fxb_value_integral(scope, births->rate, 1, place, &births->integral, &births->gain, err))
        return false;
    births->count.is_constant = rate->is_constant && rate->last[0] <= 0 && births->burst == 0;

    /* A steady stream is fullest at the first frame, as its burst ends, or at the last. */
    if (!rate->is_constant || !seconds->is_constant)
        return true;
    const double last = clock->first + clock->duration - 1 / clock->fps;
    const double burst_end = clock->origin + seconds->last[0] - 1 / clock->fps;
    double count;
    return compute_count(&births->count, clock->first, &count, err) &&
           compute_count(&births->count, fmax(fmin(burst_end, last), clock->first), &count, err) &&
           compute_count(&births->count, last, &count, err);
}

/* Reaching further back by the spacing takes in the times between two looks. */
static bool reserve_span(struct fxb_births *births, double from, double spacing, int looks,
                         double life, struct fxb_error *err)
{
    struct fxb_alive alive;
    for (int i = 0; i < looks; i++) {
        if (!fxb_births_within(births, from + i * spacing, life + spacing, &alive, err))
            return false;
        births->room = (int)fmax(births->room, alive.count);
    }
    return true;
}

bool fxb_births_reserve(const struct fxb_scope *scope, struct fxb_births *births, double latest,
                        struct fxb_error *err)
{
    const struct fxb_clock *clock = scope->clock;
    struct fxb_value *longest;
    if (!fxb_value_most(scope->arena, clock, births->seconds, &longest, err))
        return false;
    const double spacing = fxb_most_spacing(clock), life = longest->last[0];
    const int looks = (int)ceil(clock->duration / spacing) + 1;
    const double end = clock->first + clock->duration;
    if (!reserve_span(births, clock->first, spacing, looks, life, err))
        return false;
    if (clock->period > 0)
        return true;
    const int late_looks = (int)fmin(ceil(fmax(latest - end, 0) / spacing), 4096);
    if (late_looks > 0 &&
        !reserve_span(births, end, (latest - end) / late_looks, late_looks + 1, life, err))
        return false;
    /* A `use` layer may draw it past its end. What fails there is not yet an error. */
    const double most = 4.0 * births->room + 1024;
    struct fxb_alive alive;
    for (int i = looks; i < 4 * looks; i++) {
        if (!fxb_births_within(births, clock->first + i * spacing, life + spacing, &alive,
                               &(struct fxb_error){0}))
            break;
        births->room = (int)fmax(births->room, fmin(alive.count, most));
    }
    return true;
}
