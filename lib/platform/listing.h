/* The names in a folder, in no order. Nothing is allocated, so it works once memory has run out. */
#ifndef FXB_PLATFORM_LISTING_H
#define FXB_PLATFORM_LISTING_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>

/* Its members are the system's business. */
struct fxb_listing {
    int fd;
    void *handle;
    ptrdiff_t size, current, next;
    alignas(max_align_t) char entries[8192];
};

/* On failure the cause is in errno, and there is nothing to close. */
bool fxb_listing_open(struct fxb_listing *listing, const char *folder);
/* Valid until the next call. NULL at the end. "." and ".." are among them. */
const char *fxb_listing_next(struct fxb_listing *listing);
/* Whether the latest name is that of a folder, or of a link to one. */
bool fxb_listing_is_at_folder(const struct fxb_listing *listing);
void fxb_listing_close(struct fxb_listing *listing);

#endif
