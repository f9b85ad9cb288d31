/* A context with no surface, from the system's own interface: EGL, or WGL on Windows. The caller
 * lets one thread at a time find, create and destroy them. */
#ifndef FXB_GPU_CONTEXT_H
#define FXB_GPU_CONTEXT_H

#include <stdbool.h>

enum { FXB_MOST_CANDIDATES = 64 };

/* The places where a context may be had. A device's index is its place in this list. */
struct fxb_candidates {
    int count;
    struct fxb_candidate {
        enum { FXB_CANDIDATE_GPU, FXB_CANDIDATE_SOFTWARE, FXB_CANDIDATE_EITHER } kind;
        void *native;
    } at[FXB_MOST_CANDIDATES];
};

struct fxb_context;

/* What a driver must offer, and how to get one that does. */
extern const char fxb_context_needs[], fxb_context_hint[];

void fxb_context_find(struct fxb_candidates *found);
/* It is current on this thread; or NULL. */
struct fxb_context *fxb_context_create(struct fxb_candidate candidate);
/* It must be current. */
void fxb_context_destroy(struct fxb_context *context);
bool fxb_context_acquire(const struct fxb_context *context);
void fxb_context_release(const struct fxb_context *context);

#endif
