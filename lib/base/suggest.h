/* "Did you mean": offer each known name, then add the result to an error. */
#ifndef FXB_BASE_SUGGEST_H
#define FXB_BASE_SUGGEST_H

#include "base/error.h"

/* Start from {.typed = what the user wrote}. */
struct fxb_suggestion {
    const char *typed;
    char best[128];
    size_t distance;
    char prefix[128]; /* the longest name that `typed` starts with */
    char known[768];
    bool known_is_cut;
};

void fxb_suggestion_offer(struct fxb_suggestion *suggestion, const char *name);
/* Hints at the nearest name, or else lists them all. The macro yields false. */
void fxb_suggestion_write(const struct fxb_suggestion *suggestion, struct fxb_error *err);
#define fxb_suggestion_hint(suggestion, err) (fxb_suggestion_write(suggestion, err), fxb_false())

#endif
