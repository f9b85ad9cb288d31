/* Reading the fields of a binary file in turn. Past the end all is 0, so a run of them needs one
 * check. */
#ifndef FXB_BASE_CURSOR_H
#define FXB_BASE_CURSOR_H

#include "platform/file.h"

struct fxb_cursor {
    struct fxb_bytes rest;
    bool is_short; /* more was asked for than it had */
};

static inline struct fxb_bytes fxb_cursor_take(struct fxb_cursor *cursor, size_t size)
{
    cursor->is_short |= size > cursor->rest.size;
    const struct fxb_bytes taken = {cursor->rest.data, cursor->is_short ? 0 : size};
    cursor->rest = (struct fxb_bytes){taken.size ? taken.data + taken.size : taken.data,
                                      cursor->is_short ? 0 : cursor->rest.size - size};
    return taken;
}

static inline struct fxb_cursor fxb_cursor_at(struct fxb_bytes file, size_t offset)
{
    struct fxb_cursor cursor = {file, false};
    fxb_cursor_take(&cursor, offset);
    return cursor;
}

/* Numbers of up to four bytes. */
static inline uint32_t fxb_cursor_little(struct fxb_cursor *cursor, size_t size)
{
    const struct fxb_bytes bytes = fxb_cursor_take(cursor, size);
    uint32_t number = 0;
    for (size_t i = bytes.size; i-- > 0;)
        number = number << 8 | (uint8_t)bytes.data[i];
    return number;
}

static inline uint32_t fxb_cursor_big(struct fxb_cursor *cursor, size_t size)
{
    return __builtin_bswap32(fxb_cursor_little(cursor, size)) >> (32 - 8 * size);
}

#endif
