/* What libc.h declares, and Windows' C library lacks. */
#include "platform/windows/libc.h"

#include <ctype.h>
#include <errno.h>
#include <stdbool.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size)
{
    const char *at = bytes, *const end = at + size;
    for (; (size_t)(end - at) >= wanted_size; at++)
        if (!wanted_size || (*at == *(const char *)wanted && memcmp(at, wanted, wanted_size) == 0))
            return (void *)at;
    return NULL;
}

void *memrchr(const void *bytes, int wanted, size_t size)
{
    while (size--)
        if (((const unsigned char *)bytes)[size] == (unsigned char)wanted)
            return (char *)bytes + size;
    return NULL;
}

int ffs(int bits)
{
    return bits ? __builtin_ctz((unsigned)bits) + 1 : 0;
}

char *strcasestr(const char *text, const char *wanted)
{
    for (const size_t length = strlen(wanted); strncasecmp(text, wanted, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

char *strchrnul(const char *text, int wanted)
{
    while (*text && *text != (char)wanted)
        text++;
    return (char *)text;
}

char *strsep(char **rest, const char *separators)
{
    char *const field = *rest, *const end = field ? strpbrk(field, separators) : NULL;
    *rest = end ? end + 1 : NULL;
    if (end)
        *end = '\0';
    return field;
}

/* Numbers compare by value, and those with leading zeros as fractions: 00, 01, 09, 0, 1, 9, 10. */
int strverscmp(const char *a, const char *b)
{
    static const char digits[] = "0123456789";
    size_t at = 0, number = 0;
    for (; a[at] && a[at] == b[at]; at++)
        number = isdigit((unsigned char)a[at]) ? number : at + 1;
    const size_t lengths[] = {strspn(a + number, digits), strspn(b + number, digits)};
    const bool are_whole = lengths[0] && lengths[1] && a[number] != '0' && b[number] != '0';
    if (are_whole && lengths[0] != lengths[1])
        return lengths[0] < lengths[1] ? -1 : 1;
    const bool follow_zeros = at > number && strspn(a + number, "0") >= at - number;
    if (follow_zeros && !isdigit((unsigned char)a[at]) != !isdigit((unsigned char)b[at]))
        return isdigit((unsigned char)a[at]) ? -1 : 1;
    return (unsigned char)a[at] - (unsigned char)b[at];
}

struct sorting {
    size_t size;
    int (*compare)(const void *, const void *);
    char *spare;
};

static void merge_sort(const struct sorting *sorting, char *items, size_t count)
{
    if (count < 2)
        return;
    const size_t size = sorting->size, left_bytes = count / 2 * size;
    const char *left = sorting->spare,
               *right = items + left_bytes, *const end = items + count * size;
    merge_sort(sorting, items, count / 2);
    merge_sort(sorting, items + left_bytes, count - count / 2);
    memcpy(sorting->spare, items, left_bytes);
    for (; left < sorting->spare + left_bytes; items += size) {
        const char **next = right < end && sorting->compare(left, right) > 0 ? &right : &left;
        memcpy(items, *next, size);
        *next += size;
    }
}

#undef qsort
void fxb_stable_sort(void *items, size_t count, size_t size,
                     int (*compare)(const void *, const void *))
{
    const struct sorting sorting = {size, compare, malloc(count / 2 * size + 1)};
    if (sorting.spare)
        merge_sort(&sorting, items, count);
    else
        qsort(items, count, size, compare);
    free(sorting.spare);
}

#undef strerror
const char *fxb_describe_errno(int cause)
{
    return cause == EBUSY    ? "another program has it open"
           : cause == EINVAL ? "Windows does not allow this name"
                             : strerror(cause);
}
