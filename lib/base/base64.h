#ifndef FXB_BASE_BASE64_H
#define FXB_BASE_BASE64_H

#include "base/memory.h"

#include <stdint.h>

/* Appends them. */
void fxb_buffer_base64(struct fxb_buffer *text, const uint8_t *bytes, size_t size);
/* Returns how many bytes it gave, which is fewer than the text has. */
size_t fxb_base64_decode(const char *text, uint8_t *bytes);

#endif
