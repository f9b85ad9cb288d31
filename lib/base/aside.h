/* Hidden folders that hold unpublished files. Each is locked while its process lives, so that the
 * next bake can tell what a killed one left from what a running one needs. */
#ifndef FXB_BASE_ASIDE_H
#define FXB_BASE_ASIDE_H

#include <stdbool.h>

struct fxb_aside;

/* Makes one inside `folder`, an absolute path, which is created if need be. Clears those that
 * dead processes left there. On failure, returns NULL and leaves the cause in errno. */
struct fxb_aside *fxb_aside_create(const char *folder);
const char *fxb_aside_path(const struct fxb_aside *aside);
/* Removes it with its files, and the folders that were made for it if they are empty. */
void fxb_aside_free(struct fxb_aside *aside);

/* Between these two, fxb_aside_abandon_all waits. Nothing may be allocated there, since running
 * out of memory abandons. */
void fxb_aside_hold(void);
void fxb_aside_release(void);
/* Removes them all. From then on the other functions block, since the process is about to die. */
void fxb_aside_abandon_all(void);
void fxb_aside_block_if_abandoned(void);

#endif
