#include "platform/locale.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

struct fxb_locale {
    int scope; /* as _configthreadlocale gives it */
    char name[];
};

struct fxb_locale *fxb_use_c_locale(void)
{
    const char *name = setlocale(LC_ALL, NULL);
    struct fxb_locale *before =
        strcmp(name, "C") == 0 ? NULL : malloc(sizeof *before + strlen(name) + 1);
    if (before) {
        memcpy(before->name, name, strlen(name) + 1);
        before->scope = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
        setlocale(LC_ALL, "C");
    }
    return before;
}

void fxb_use_locale(struct fxb_locale *locale)
{
    if (!locale)
        return;
    setlocale(LC_ALL, locale->name);
    _configthreadlocale(locale->scope);
    free(locale);
}
