/* A list of records as a table, with a GLSL function for each field that is plain numbers. */
#include "params/class.h"
#include "params/describe.h"

#include <string.h>

enum { MOST_RECORDS = 4096 };

static bool define(struct fxb_arena *arena, const struct fxb_written_param *written,
                   struct fxb_param *param, struct fxb_error *err)
{
    if (!written->fields)
        return fxb_json_reject(err, written->json, "a list needs \"fields\"");
    struct fxb_signature *record = FXB_NEW(arena, struct fxb_signature, 1);
    param->record = record;
    return fxb_signature_parse(arena, written->fields, written->derived, record, err);
}

static cJSON *schema(struct fxb_arena *arena, const struct fxb_param *param)
{
    cJSON *record = fxb_schema_loose(fxb_signature_schema(arena, param->record));
    return fxb_schema_loose(fxb_schema_array(record, 0));
}

static bool parse(const struct fxb_arg_reading *reading, const struct fxb_json *json,
                  struct fxb_arg *arg, struct fxb_error *err)
{
    const struct fxb_param *param = arg->param;
    const double most = param->max > 0 && param->max < MOST_RECORDS ? param->max : MOST_RECORDS;
    if (!fxb_json_expect(json, FXB_JSON_ARRAY, err))
        return false;
    if (json->count < param->min || json->count > most)
        return fxb_json_reject(err, json, "%d records are outside the limit of %g to %g",
                               json->count, param->min > 0 ? param->min : 0, most);
    arg->record_count = json->count;
    arg->records = FXB_NEW(reading->scope->arena, struct fxb_args, json->count);
    arg->value = fxb_value_number(reading->scope->arena, json->count);
    struct fxb_arg_reading within = *reading;
    within.written = reading->scope;
    for (int i = 0; i < json->count; i++) {
        within.scope = fxb_inner_scope(reading->manifest);
        fxb_scope_define(within.scope, "index", NULL, fxb_value_number(reading->scope->arena, i));
        const struct fxb_json *record = json->items[i];
        if (!fxb_scope_resolve(reading->scope, &record, err) ||
            !fxb_args_parse(&within, param->record, record, true, &arg->records[i], err))
            return false;
    }
    return true;
}

/* Counts the records that give each field, so that passes which only some need can be left out. */
static bool complete(const struct fxb_arg_reading *reading, struct fxb_arg *arg,
                     struct fxb_error *err)
{
    (void)err;
    const struct fxb_param *param = arg->param;
    for (int field = 0; field < param->record->param_count; field++) {
        int count = 0;
        for (int i = 0; i < arg->record_count; i++)
            count += !arg->records[i].args[field].is_default;
        fxb_scope_define(reading->manifest,
                         fxb_format(reading->scope->arena, "%s_%s", param->name,
                                    param->record->params[field].name),
                         NULL, fxb_value_number(reading->scope->arena, count));
    }
    return true;
}

static void declare_field(const char *stem, const char *name, const char *type, int columns,
                          int column, struct fxb_buffer *glsl)
{
    /* The list itself has these names, so such a field is seen only under `each`. */
    if (strcmp(name, "count") == 0 || strcmp(name, "table") == 0)
        return;
    fxb_buffer_printf(glsl, "%s %s_%s(int i) { return %s(fx_table(%s_table, i * %d + %d)); }\n",
                      type, stem, name, type, stem, columns, column);
}

/* From the signature, so that an empty list has its functions too. */
static void declare(const struct fxb_arg *arg, struct fxb_interface *interface)
{
    struct fxb_buffer *glsl = &interface->text;
    const char *stem = arg->stem;
    const struct fxb_signature *fields = arg->param->record;
    const int columns = fields->param_count + fields->derived_count;
    fxb_buffer_printf(glsl, "uniform sampler2D %s_table;\n%s int %s_count%s;\n", stem,
                      arg->record_count ? "uniform" : "const", stem,
                      arg->record_count ? "" : " = 0");
    for (int i = 0; i < fields->param_count; i++) {
        const struct fxb_param *field = &fields->params[i];
        if (!fxb_param_glsl_type(field))
            continue;
        declare_field(stem, field->name, fxb_param_glsl_type(field), columns, i, glsl);
        fxb_choices_declare(fxb_arg_glsl_name(interface->arena, arg, field->name), field, glsl);
    }
    for (int i = 0; i < fields->derived_count; i++) {
        const struct fxb_json *of = fields->derived[i].of;
        const int size = arg->record_count ? arg->records[0].uniforms[i].value->size : of->count;
        declare_field(stem, fields->derived[i].name,
                      fxb_glsl_floats(size >= 1 && size <= 4 ? size : 1), columns,
                      fields->param_count + i, glsl);
    }
}

static bool fill_row(const struct fxb_supply *supply, const struct fxb_args *record, float *texel,
                     struct fxb_error *err)
{
    for (int column = 0; column < record->arg_count + record->uniform_count; column++, texel += 4) {
        double numbers[FXB_VALUE_MAX];
        numbers[0] = numbers[1] = numbers[2] = numbers[3] = 0;
        if (column < record->arg_count
                ? !fxb_arg_numbers(&record->args[column], supply, numbers, err)
                : !fxb_value_at(record->uniforms[column - record->arg_count].value, supply->time,
                                numbers, err))
            return false;
        for (int i = 0; i < 4; i++)
            texel[i] = (float)numbers[i];
    }
    return true;
}

static bool supply_table(const struct fxb_arg *arg, struct fxb_supply *supply,
                         struct fxb_error *err)
{
    struct fxb_inputs *inputs = supply->inputs;
    const struct fxb_signature *fields = arg->param->record;
    const int columns = fields->param_count + fields->derived_count;
    fxb_input_number(inputs, fxb_arg_glsl_name(inputs->arena, arg, "count"), arg->record_count);
    float *table = fxb_input_table(inputs, fxb_arg_glsl_name(inputs->arena, arg, "table"),
                                   arg->record_count * columns);
    for (int i = 0; i < arg->record_count; i++)
        if (!fill_row(supply, &arg->records[i], table + (ptrdiff_t)4 * i * columns, err))
            return false;
    return true;
}

const struct fxb_param_class fxb_list_class = {
    .name = "list",
    .define = define,
    .schema = schema,
    .parse = parse,
    .complete = complete,
    .is_read_in_place = true,
    .declare = declare,
    .supply = supply_table,
};
