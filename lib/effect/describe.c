#include "effect/describe.h"

#include <limits.h>

/* A bound that no integer reaches stands for none. */
void fxb_range_describe(double min, double max, struct fxb_buffer *text)
{
    if (min == max)
        return;
    if (max >= INT_MAX)
        fxb_buffer_printf(text, ", %.10g or more", min);
    else if (min <= -INT_MAX)
        fxb_buffer_printf(text, ", up to %.10g", max);
    else
        fxb_buffer_printf(text, ", %.10g to %.10g", min, max);
}

void fxb_param_describe(const struct fxb_param *param, struct fxb_buffer *text)
{
    fxb_buffer_text(text, fxb_param_type_names[param->type]);
    if (param->type == FXB_PARAM_VECTOR)
        fxb_buffer_printf(text, " of %d", param->size);
    for (int i = 0; param->choices && param->choices[i]; i++)
        fxb_buffer_printf(text, "%s%s", i ? "|" : " ", param->choices[i]);
    if (param->unit && param->unit[0])
        fxb_buffer_printf(text, " in %s", param->unit);
    fxb_range_describe(param->min, param->max, text);
}
