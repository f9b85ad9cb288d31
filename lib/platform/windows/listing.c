#include "platform/listing.h"

#include "platform/windows/system.h"

#include <errno.h>
#include <wchar.h>

struct entry {
    WIN32_FIND_DATAW found;
    char name[3 * MAX_PATH];
};
_Static_assert(sizeof(struct entry) <= sizeof((struct fxb_listing *)0)->entries, "room for one");

bool fxb_listing_open(struct fxb_listing *listing, const char *folder)
{
    wchar_t pattern[FXB_WIDE_PATH_SIZE];
    if (!fxb_windows_path(folder, pattern))
        return false;
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    listing->next = 0;
    listing->handle = FindFirstFileExW(pattern, FindExInfoBasic, listing->entries,
                                       FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    return listing->handle != INVALID_HANDLE_VALUE || fxb_windows_fail();
}

const char *fxb_listing_next(struct fxb_listing *listing)
{
    struct entry *entry = (void *)listing->entries;
    if (listing->next++ && !FindNextFileW(listing->handle, &entry->found))
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, entry->found.cFileName, -1, entry->name, sizeof entry->name,
                        NULL, NULL);
    return entry->name;
}

bool fxb_listing_is_at_folder(const struct fxb_listing *listing)
{
    const struct entry *entry = (const void *)listing->entries;
    return entry->found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
}

void fxb_listing_close(struct fxb_listing *listing)
{
    FindClose(listing->handle);
}
