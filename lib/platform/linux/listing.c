#include "platform/listing.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct dirent64 *current_of(const struct fxb_listing *listing)
{
    return (const void *)(listing->entries + listing->current);
}

bool fxb_listing_open(struct fxb_listing *listing, const char *folder)
{
    listing->fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    listing->size = listing->next = 0;
    return listing->fd >= 0;
}

const char *fxb_listing_next(struct fxb_listing *listing)
{
    if (listing->next >= listing->size) {
        listing->next = 0;
        listing->size = getdents64(listing->fd, listing->entries, sizeof listing->entries);
    }
    if (listing->size <= 0)
        return NULL;
    listing->current = listing->next;
    listing->next += current_of(listing)->d_reclen;
    return current_of(listing)->d_name;
}

bool fxb_listing_is_at_folder(const struct fxb_listing *listing)
{
    const struct dirent64 *entry = current_of(listing);
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
        return entry->d_type == DT_DIR;
    struct stat status;
    return fstatat(listing->fd, entry->d_name, &status, 0) == 0 && S_ISDIR(status.st_mode);
}

void fxb_listing_close(struct fxb_listing *listing)
{
    close(listing->fd);
}
