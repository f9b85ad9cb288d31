/* The inverse of an integral: when a rate gave birth to each of the things that are still alive. */
#ifndef FXB_ANIM_BIRTHS_H
#define FXB_ANIM_BIRTHS_H

#include "anim/scope.h"

/* A burst at the clock's origin, then a birth whenever the rate's integral passes a half. Under a
 * clock with a period, both come round again, and have done so for ever. */
struct fxb_births {
    struct fxb_value count; /* of those born in the last `seconds` */
    const struct fxb_clock *clock;
    const struct fxb_json *place;
    struct fxb_value *rate, *integral, *gain, *seconds;
    double burst;
    int room;          /* in a simulation, for all that are alive at any one time */
    bool is_settled;   /* the rest is filled in on first use */
    double base;       /* the integral at the origin */
    double per_period; /* births, the burst included; 0 without a period */
    double interval;   /* between births; 0 unless the rate is constant */
};

/* Those alive at one time. */
struct fxb_alive {
    double first; /* the oldest one's number, counted from the start of its period */
    double start; /* the time at which that period started */
    int count;
};

/* Errors, such as a count past the limit, are placed at `place`. */
bool fxb_births_create(const struct fxb_scope *scope, struct fxb_value *rate, double burst,
                       struct fxb_value *seconds, const struct fxb_json *place,
                       struct fxb_births **out, struct fxb_error *err);
bool fxb_births_alive(struct fxb_births *births, double time, struct fxb_alive *out,
                      struct fxb_error *err);
/* Those born in the `seconds` up to `time`. */
bool fxb_births_within(struct fxb_births *births, double time, double seconds,
                       struct fxb_alive *out, struct fxb_error *err);
/* Sets `room`, going by the time of the scope's clock, and on to `latest`. */
bool fxb_births_reserve(const struct fxb_scope *scope, struct fxb_births *births, double latest,
                        struct fxb_error *err);
/* Writes their times of birth, oldest first. */
bool fxb_births_times(const struct fxb_births *births, double time, struct fxb_alive alive,
                      double *out, struct fxb_error *err);

#endif
