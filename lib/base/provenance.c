/* As text, a record is fxbake:SOURCE:FIRST:COUNT:HASH:A, with eight hexadecimal digits for each
 * number, and for A "s" (straight alpha), "p" (premultiplied) or "l" (that, in linear light). */
#include "base/provenance.h"

#include "base/hash.h"
#include "base/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TAG "fxbake:"

enum {
    TAG_SIZE = sizeof TAG - 1,
    NUMBER_SIZE = 9,
    PNG_CRC_SIZE = 4,
    REACH = 1024, /* from each end; a tool that keeps the record may put its own notes after it */
};

static const char alpha_letters[] = "spsl"; /* by enum fxb_alpha */

uint32_t fxb_source_id(const char *animation, const char *role)
{
    const uint32_t id = (uint32_t)fxb_hash_text(animation, fxb_hash_text(role, 0));
    return id ? id : 1;
}

static void print(const struct fxb_provenance *record, char text[FXB_PROVENANCE_SIZE + 1])
{
    snprintf(text, FXB_PROVENANCE_SIZE + 1,
             TAG "%08" PRIx32 ":%08" PRIx32 ":%08" PRIx32 ":%08" PRIx32 ":%c", record->source,
             record->first, record->count, record->hash, alpha_letters[record->alpha]);
}

static bool parse(const char *at, struct fxb_provenance *out)
{
    char text[FXB_PROVENANCE_SIZE + 1] = "";
    memcpy(text, at, FXB_PROVENANCE_SIZE);
    uint32_t *const numbers[] = {&out->source, &out->first, &out->count, &out->hash};
    for (size_t i = 0; i < FXB_COUNT(numbers); i++)
        *numbers[i] = (uint32_t)strtoull(text + TAG_SIZE + i * NUMBER_SIZE, NULL, 16);
    out->alpha = (enum fxb_alpha)(strcspn(alpha_letters, text + FXB_PROVENANCE_SIZE - 1) %
                                  strlen(alpha_letters));
    print(out, text);
    return memcmp(text, at, FXB_PROVENANCE_SIZE) == 0;
}

/* A checkout may have turned each line's end into CRLF. */
static uint64_t hash_lines(const char *at, const char *end, uint64_t hash)
{
    for (const char *stop; (stop = memchr(at, '\n', (size_t)(end - at))); at = stop + 1)
        hash = fxb_hash(at, (size_t)(stop - at) - (stop > at && stop[-1] == '\r'), hash);
    return fxb_hash(at, (size_t)(end - at), hash);
}

static uint32_t hash_around(struct fxb_bytes file, const char *record)
{
    const char *rest = record + FXB_PROVENANCE_SIZE, *end = file.data + file.size;
    /* JSON, XML and the other text formats start so. */
    if (file.data[0] && strchr("{<[/", file.data[0]))
        return (uint32_t)hash_lines(rest, end, hash_lines(file.data, record, 0));
    /* The checksum of a PNG's chunk depends on the record. */
    if (fxb_bytes_match(file, "\x89PNG"))
        rest += MIN(PNG_CRC_SIZE, end - rest);
    return (uint32_t)fxb_hash(rest, (size_t)(end - rest),
                              fxb_hash(file.data, (size_t)(record - file.data), 0));
}

void fxb_provenance_write(struct fxb_provenance record, struct fxb_buffer *file, size_t offset)
{
    char text[FXB_PROVENANCE_SIZE + 1];
    record.hash = hash_around((struct fxb_bytes){file->data, file->size}, file->data + offset);
    print(&record, text);
    memcpy(file->data + offset, text, FXB_PROVENANCE_SIZE);
}

static const char *find_within(const char *at, size_t size, struct fxb_provenance *out)
{
    for (const char *end = at + size;
         (at = memmem(at, (size_t)(end - at), TAG, TAG_SIZE)) && end - at >= FXB_PROVENANCE_SIZE;
         at++)
        if (parse(at, out))
            return at;
    return NULL;
}

const char *fxb_provenance_find(struct fxb_bytes file, struct fxb_provenance *out)
{
    const size_t reach = MIN(file.size, REACH);
    const char *found = reach ? find_within(file.data, reach, out) : NULL;
    if (!found && file.size > reach)
        found = find_within(file.data + file.size - reach, reach, out);
    if (!found)
        *out = (struct fxb_provenance){0};
    return found;
}

bool fxb_provenance_is_intact(struct fxb_bytes file)
{
    struct fxb_provenance record;
    const char *found = fxb_provenance_find(file, &record);
    return found && record.hash == hash_around(file, found);
}

struct fxb_provenance fxb_provenance_of(const char *path)
{
    const struct fxb_bytes file = fxb_file_map(path);
    struct fxb_provenance record;
    fxb_provenance_find(file, &record);
    fxb_file_unmap(file);
    return record;
}
