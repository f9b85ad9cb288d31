#include "platform/windows/system.h"

#include <ctype.h>
#include <string.h>

const char fxb_not_in_names[] = "/\\:*?\"<>|";

void fxb_path_use_slashes(char *path)
{
    while ((path = strchr(path, '\\')))
        *path = '/';
}

size_t fxb_path_root(const char *path)
{
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return path[2] == '/' ? 3 : 2;
    if (strncmp(path, "//", 2) != 0 || path[2] == '/')
        return path[0] == '/';
    size_t length = 2;
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, "/");
        length += path[length] == '/';
    }
    return length;
}

const char *fxb_name_key(const char *name, char key[FXB_PATH_SIZE])
{
    wchar_t wide[FXB_PATH_SIZE];
    const int size = MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, FXB_PATH_SIZE);
    return size && LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide, size, wide, size) &&
                   WideCharToMultiByte(CP_UTF8, 0, wide, size, key, FXB_PATH_SIZE, NULL, NULL)
               ? key
               : name;
}
