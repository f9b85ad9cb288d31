#include "platform/locale.h"

#include <locale.h>

struct fxb_locale *fxb_use_c_locale(void)
{
    /* The C libraries of Linux hand out one static object for this, so it cannot fail, and there is
     * nothing to free. */
    return (struct fxb_locale *)uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

void fxb_use_locale(struct fxb_locale *locale)
{
    uselocale((locale_t)locale);
}
