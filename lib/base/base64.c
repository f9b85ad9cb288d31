#include "base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void fxb_buffer_base64(struct fxb_buffer *text, const uint8_t *bytes, size_t size)
{
    const size_t used = text->size;
    char *to = (char *)fxb_buffer_resize(text, used + (size + 2) / 3 * 4) + used;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = at; i < at + 3; i++)
            group = group << 8 | (i < size ? bytes[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *to++ = (char)(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=');
    }
}

/* It skips what is no digit, such as padding. */
size_t fxb_base64_decode(const char *text, uint8_t *bytes)
{
    uint8_t values[256];
    memset(values, 64, sizeof values);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i;
    size_t size = 0;
    uint32_t group = 0;
    for (int bits = 0; *text; text++) {
        if (values[(uint8_t)*text] == 64)
            continue;
        group = group << 6 | values[(uint8_t)*text];
        if ((bits += 6) >= 8)
            bytes[size++] = (uint8_t)(group >> (bits -= 8));
    }
    return size;
}
