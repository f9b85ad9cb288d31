#include "platform/module.h"

#include "platform/windows/system.h"

#include <string.h>

/* Of the program or DLL that holds this code. */
extern char __ImageBase[]; /* NOLINT(bugprone-reserved-identifier) */

static bool path_of(HMODULE module, char path[FXB_PATH_SIZE])
{
    wchar_t wide[FXB_PATH_SIZE];
    return GetModuleFileNameW(module, wide, FXB_PATH_SIZE) && fxb_windows_path_back(wide, path);
}

bool fxb_program_path(char path[FXB_PATH_SIZE])
{
    return path_of(NULL, path);
}

bool fxb_module_path(char path[FXB_PATH_SIZE])
{
    return path_of((HMODULE)__ImageBase, path);
}

/* The linker's build id is in the debug directory. */
void fxb_module_identify(void (*add)(void *context, struct fxb_bytes bytes), void *context)
{
    const char *image = __ImageBase;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
    const IMAGE_DATA_DIRECTORY debug =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG];
    const IMAGE_DEBUG_DIRECTORY *entries = (const void *)(image + debug.VirtualAddress);
    for (size_t i = 0; i < debug.Size / sizeof *entries; i++)
        if (entries[i].AddressOfRawData)
            add(context,
                (struct fxb_bytes){image + entries[i].AddressOfRawData, entries[i].SizeOfData});
}

const void *fxb_module_load(const char *path, const char *symbol, const char **reason)
{
    static _Thread_local char text[256];
    wchar_t wide[FXB_WIDE_PATH_SIZE];
    /* Its own libraries may lie beside it, but never in the working folder. */
    HMODULE module =
        fxb_windows_path(path, wide)
            ? LoadLibraryExW(wide, NULL,
                             LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
            : NULL;
    const void *address = module ? (const void *)GetProcAddress(module, symbol) : NULL;
    if (!address)
        FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                           FORMAT_MESSAGE_MAX_WIDTH_MASK,
                       NULL, GetLastError(), 0, text, sizeof text, NULL);
    *reason = address ? NULL : text;
    return address;
}
