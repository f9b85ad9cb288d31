#include "platform/module.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

struct identifying {
    void (*add)(void *context, struct fxb_bytes bytes);
    void *context;
};

bool fxb_program_path(char path[FXB_PATH_SIZE])
{
    return fxb_disk_resolve(OWN_PROGRAM, path);
}

bool fxb_module_path(char path[FXB_PATH_SIZE])
{
    Dl_info info;
    struct link_map *object = NULL;
    if (!dladdr1(OWN_PROGRAM, &info, (void **)&object, RTLD_DL_LINKMAP))
        return false;
    /* For the program itself dladdr gives argv[0], which need not be a path. The link to it still
     * names its folder once an upgrade has replaced the file. */
    memset(path, 0, FXB_PATH_SIZE);
    return object->l_name[0] ? fxb_disk_resolve(object->l_name, path)
                             : readlink(OWN_PROGRAM, path, FXB_PATH_SIZE - 1) > 0;
}

/* The linker's build id is among the notes. */
static int add_notes(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    const struct identifying *identifying = context;
    bool is_ours = false;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        is_ours |= (uintptr_t)add_notes - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz;
    }
    for (int i = 0; is_ours && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
        const char *bytes = (const char *)(object->dlpi_addr + segment->p_vaddr);
        if (segment->p_type == PT_NOTE)
            identifying->add(identifying->context, (struct fxb_bytes){bytes, segment->p_memsz});
    }
    return is_ours;
}

void fxb_module_identify(void (*add)(void *context, struct fxb_bytes bytes), void *context)
{
    dl_iterate_phdr(add_notes, &(struct identifying){add, context});
}

const void *fxb_module_load(const char *path, const char *symbol, const char **reason)
{
    void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const void *address = handle ? dlsym(handle, symbol) : NULL;
    *reason = address ? NULL : dlerror();
    return address;
}
