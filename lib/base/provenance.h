/* The record in a file that says what fxbake wrote it for, and shows whether it has changed since.
 * It holds no path and no time, so it is the same on every machine and survives a checkout. */
#ifndef FXB_BASE_PROVENANCE_H
#define FXB_BASE_PROVENANCE_H

#include "base/file.h"
#include "fxbake.h"

#include <stdint.h>

/* Its length as text, which is all the room that a DDS header has. */
enum { FXB_PROVENANCE_SIZE = 44 };

struct fxb_provenance {
    uint32_t source; /* from fxb_source_id; 0 in a file that is never removed */
    union {
        uint32_t first;       /* of a sequence: the number in frame 0's name */
        uint32_t last_source; /* of a sheet, which several sources may share */
        uint32_t options;     /* of a lossy file with no source: see output/lossy.h */
    };
    union {
        uint32_t count;  /* of a sequence: its frames */
        uint32_t inputs; /* of a file that output/lossy.h names */
    };
    uint32_t hash;        /* of the rest of the file */
    enum fxb_alpha alpha; /* raw is recorded as straight */
};

/* `role` tells apart the files that one animation has beside each other. Never 0. */
uint32_t fxb_source_id(const char *animation, const char *role);
/* For a file that has room for the record at `offset`: writes it there, with the file's hash. */
void fxb_provenance_write(struct fxb_provenance record, struct fxb_buffer *file, size_t offset);
/* Returns where the record starts, or NULL. It may lie near either end of a file of any format. */
const char *fxb_provenance_find(struct fxb_bytes file, struct fxb_provenance *out);
/* Whether there is a record, and the file is as it was written. A text's line ends may differ. */
bool fxb_provenance_is_intact(struct fxb_bytes file);
/* All zero if the file has none. */
struct fxb_provenance fxb_provenance_of(const char *path);

#endif
