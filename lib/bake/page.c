#include "bake/page.h"

#include "base/builtin.h"
#include "base/path.h"
#include "base/stage.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#define FOLDER FXB_BUILTIN "lib/bake/page/"
#define BEACON_ENDING ".live.js"

/* Chromium's strings end at twice this. */
enum { MAX_PAGE_BYTES = 256 << 20 };

static const char *_Atomic live_beacon;

/* With no "<" in it, nothing in the JSON can end its element. */
static void add_json(struct fxb_buffer *page, const char *json)
{
    for (const char *end; *json; json = end + (*end != '\0')) {
        end = strchrnul(json, '<');
        fxb_buffer_add(page, json, (size_t)(end - json));
        fxb_buffer_text(page, *end ? "\\u003c" : "");
    }
}

static void add_panel(struct fxb_buffer *page, const struct fxb_panel *panel)
{
    struct fxb_buffer json = {0};
    fxb_buffer_text(&json, "{\"path\": ");
    fxb_json_print_string(panel->source, &json);
    fxb_buffer_text(&json, ", \"errors\": ");
    fxb_json_print_strings(panel->errors.items, panel->errors.count, &json);
    fxb_buffer_text(&json, ", \"exhibit\": ");
    fxb_buffer_text(page, "<script type=\"application/json\" class=\"source\">");
    add_json(page, json.data);
    add_json(page, panel->exhibit.size ? panel->exhibit.data : "null");
    fxb_buffer_text(page, "}</script>\n");
    fxb_buffer_free(&json);
}

/* Returns the hash of all that the page shows. */
static uint64_t print_page(const struct fxb_panel *panels, int count, bool is_live,
                           struct fxb_buffer *page)
{
    static const char *const scripts[] = {FOLDER "painter.js", FOLDER "library.js",
                                          FOLDER "preview.js"};
    fxb_buffer_text(page, fxb_builtin_find(FOLDER "preview.html")->begin);
    for (int i = 0; i < count; i++)
        add_panel(page, &panels[i]);
    const uint64_t version = fxb_hash(page->data, page->size, 0);
    if (is_live)
        fxb_buffer_printf(page, "<data id=\"version\" value=\"%" PRIx64 "\"></data>\n", version);
    for (size_t i = 0; i < FXB_COUNT(scripts); i++)
        fxb_buffer_printf(page, "<script>\n%s</script>\n", fxb_builtin_find(scripts[i])->begin);
    return version;
}

static bool stage_text(struct fxb_stage *stage, const char *path, const char *text,
                       struct fxb_error *err)
{
    return fxb_stage_claim(stage, path, NULL, err) &&
           fxb_stage_write(stage, path, text, strlen(text), err);
}

bool fxb_page_write(struct fxb_job *job, const struct fxb_panel *panels, int count,
                    struct fxb_error *err)
{
    const char *path = job->request.output.items[0];
    const bool is_live = job->request.watch;
    struct fxb_stage *stage = fxb_stage_create();
    for (int i = 0; i < count; i++)
        for (int j = 0; j < panels[i].inputs.count; j++)
            fxb_stage_protect(stage, panels[i].inputs.items[j].path);

    struct fxb_buffer page = {0}, script = {0};
    fxb_buffer_printf(&script, "reloadUnless(\"%" PRIx64 "\");\n",
                      print_page(panels, count, is_live, &page));
    const char *beacon = live_beacon;
    if (is_live && !beacon)
        beacon = fxb_format(job->arena, "%s" BEACON_ENDING, path);
    bool ok = page.size <= MAX_PAGE_BYTES ||
              fxb_reject(err, path, "the page would be %zu MiB, over the limit of %d MiB",
                         page.size >> 20, MAX_PAGE_BYTES >> 20) ||
              fxb_hint(err, "show less of it with --range, --clip or --density 0.5");
    /* The page goes first, so that it is there when the script sends a browser for it. */
    ok = ok && stage_text(stage, path, page.data, err) &&
         (!is_live || stage_text(stage, beacon, script.data, err));
    if (ok && is_live)
        live_beacon = beacon;
    ok = ok && fxb_stage_publish(stage, err);
    if (ok)
        fxb_job_count(job, &(struct fxb_status){.files = 1, .bytes = (int64_t)page.size});
    fxb_buffer_free(&page);
    fxb_buffer_free(&script);
    fxb_stage_free(stage);
    return ok;
}

void fxb_page_abandon(void)
{
    const char *beacon = atomic_exchange(&live_beacon, NULL);
    if (beacon)
        unlink(beacon);
}
