#include "commands/preview/page.h"

#include "base/builtin.h"
#include "output/publish/transaction.h"

#include <inttypes.h>
#include <string.h>

#define FOLDER FXB_BUILTIN "lib/commands/preview/page/"

/* Chromium's strings end at twice this. */
enum { MAX_PAGE_BYTES = 256 << 20 };

/* Each uses only those before it. */
static const char *const scripts[] = {
    FOLDER "dom.js",      FOLDER "messages.js",    FOLDER "tiles.js",    FOLDER "sources.js",
    FOLDER "layout.js",   FOLDER "shaders.js",     FOLDER "textures.js", FOLDER "painter.js",
    FOLDER "graphics.js", FOLDER "state.js",       FOLDER "camera.js",   FOLDER "address.js",
    FOLDER "playback.js", FOLDER "readout.js",     FOLDER "stage.js",    FOLDER "labels.js",
    FOLDER "controls.js", FOLDER "source_list.js", FOLDER "keys.js",     FOLDER "pointer.js",
    FOLDER "watcher.js",  FOLDER "main.js"};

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
    fxb_buffer_text(&json, ", \"data\": ");
    fxb_buffer_text(page, "<script type=\"application/json\" class=\"source\">");
    add_json(page, json.data);
    add_json(page, panel->preview_data.size ? panel->preview_data.data : "null");
    fxb_buffer_text(page, "}</script>\n");
    fxb_buffer_free(&json);
}

/* Returns the hash of all that the page shows. */
static uint64_t print_page(const struct fxb_panel *panels, int count, bool is_live,
                           struct fxb_buffer *page)
{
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

bool fxb_page_write(struct fxb_job *job, const struct fxb_panel *panels, int count,
                    uint64_t *version, struct fxb_error *err)
{
    const char *path = job->request.output.items[0];
    struct fxb_transaction *transaction = fxb_job_transaction(job, NULL, NULL);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < panels[i].inputs.count; j++)
            fxb_transaction_protect(transaction, panels[i].inputs.items[j].path);

    struct fxb_buffer page = {0};
    *version = print_page(panels, count, job->request.watch, &page);
    bool ok = page.size <= MAX_PAGE_BYTES ||
              fxb_reject(err, path, "the page would be %zu MiB, over the limit of %d MiB",
                         page.size >> 20, MAX_PAGE_BYTES >> 20) ||
              fxb_hint(err, "show less of it with --range, --clip or --density 0.5");
    ok = ok && fxb_transaction_claim(transaction, path, NULL, err) &&
         fxb_transaction_write(transaction, path, page.data, page.size, err) &&
         fxb_transaction_publish(transaction, err);
    if (ok)
        fxb_job_count(job, &(struct fxb_status){.files = 1, .bytes = (int64_t)page.size});
    fxb_buffer_free(&page);
    fxb_transaction_free(transaction);
    return ok;
}
