#include "platform/encoding.h"

#include <iconv.h>
#include <stdint.h>

bool fxb_utf16_to_utf8(const char *bytes, size_t size, char *text, size_t *text_size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t unread = size, room = 2 * size;
    char *from = (char *)bytes, *to = text;
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    *text_size = (size_t)(to - text);
    return unread == 0;
}
