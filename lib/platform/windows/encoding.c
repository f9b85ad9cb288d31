#include "platform/encoding.h"

#include "platform/windows/system.h"

#include <errno.h>
#include <stdlib.h>

bool fxb_utf16_to_utf8(const char *bytes, size_t size, char *text, size_t *text_size)
{
    const size_t count = size / 2 - 1, high = (unsigned char)bytes[0] == 0xFF;
    wchar_t *units = malloc(size);
    if (!units)
        return false;
    for (size_t i = 0; i < count; i++) {
        const unsigned char *pair = (const unsigned char *)bytes + 2 + 2 * i;
        units[i] = (wchar_t)(pair[high] << 8 | pair[!high]);
    }
    *text_size = (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, (int)count, text,
                                             (int)(2 * size), NULL, NULL);
    free(units);
    errno = EILSEQ;
    return size % 2 == 0 && (*text_size || !count);
}
