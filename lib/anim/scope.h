/* The names that values may use. */
#ifndef FXB_ANIM_SCOPE_H
#define FXB_ANIM_SCOPE_H

#include "anim/clock.h"
#include "anim/value.h"
#include "base/suggest.h"

struct fxb_scope;

/* A var has no type of its own: it is read from its JSON as whatever its user needs. */
struct fxb_var {
    const char *name;
    const struct fxb_json *json; /* NULL for one that is only a value */
    const struct fxb_scope *home;
    struct fxb_value *value, *color; /* once read */
    int height;                      /* of the vars that it is made from */
    bool is_used, is_being_read;
};

struct fxb_names {
    struct fxb_map map;
    struct fxb_var **vars;
    int count;
    const struct fxb_names *outer;
    int depth;  /* of the vars that are being read */
    int height; /* of the tallest that the innermost of them has used so far */
};

/* A curve's values run along its length. What they read of the document is held at one time. */
struct fxb_along {
    const struct fxb_scope *outer;
    double time;
    bool is_animated;
    struct fxb_value **values; /* whose results go stale when `time` changes */
    int count;
};

/* Copies of a scope share its names. */
struct fxb_scope {
    struct fxb_load *load;
    struct fxb_arena *arena; /* the load's */
    struct fxb_names *names;
    const struct fxb_clock *clock; /* NULL where there is no time */
    uint32_t seed;
    struct fxb_along *along; /* NULL unless the clock is a curve's length */
};

/* With no names, no clock and the seed 0. */
struct fxb_scope *fxb_scope_create(struct fxb_load *load);
/* The same names on another clock. */
const struct fxb_scope *fxb_scope_on_clock(const struct fxb_scope *scope,
                                           const struct fxb_clock *clock);
/* A scope for further names, which sees the outer one's too. */
const struct fxb_scope *fxb_inner_scope(const struct fxb_scope *outer);
/* Adds or replaces a name. Give `json` or `value`. */
void fxb_scope_define(const struct fxb_scope *scope, const char *name, const struct fxb_json *json,
                      struct fxb_value *value);
/* NULL when there is none. */
struct fxb_var *fxb_scope_find(const struct fxb_scope *scope, const char *name);
void fxb_scope_offer(const struct fxb_scope *scope, struct fxb_suggestion *suggestion);
/* Sets *out to the var that "$name" stands for, or to NULL for any other JSON. */
bool fxb_scope_reference(const struct fxb_scope *scope, const struct fxb_json *json,
                         struct fxb_var **out, struct fxb_error *err);
/* Replaces *json, if it is "$name", with what it stands for. */
bool fxb_scope_follow(const struct fxb_scope *scope, const struct fxb_json **json,
                      struct fxb_error *err);
/* The same, and then "$$" in a string with "$". */
bool fxb_scope_resolve(const struct fxb_scope *scope, const struct fxb_json **json,
                       struct fxb_error *err);
/* The same for a value that is about to be parsed. After a var, *scope becomes the one that the var
 * was written in, so that it keeps the document's clock. */
bool fxb_scope_resolve_value(const struct fxb_scope **scope, const struct fxb_json **json,
                             struct fxb_error *err);
/* Brackets the reading of a var, to catch one that needs itself. */
bool fxb_var_enter(struct fxb_var *var, struct fxb_error *err);
void fxb_var_leave(struct fxb_var *var);

#endif
