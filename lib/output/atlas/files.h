/* Which files beside a sheet are its own: to replace, and to remove once it has no use for them. */
#ifndef FXB_OUTPUT_ATLAS_FILES_H
#define FXB_OUTPUT_ATLAS_FILES_H

#include "base/provenance.h"
#include "output/atlas/sheet.h"

/* Whether the file at the sheet's path is the first page of an earlier sheet of ours. */
bool fxb_sheet_is_on_disk(const struct fxb_output *output);
/* The paths of all the files that a page has. Ends with NULL. */
const char *const *fxb_sheet_page_paths(const struct fxb_sheet *sheet, int page);
/* Claims all the files of a page. */
bool fxb_sheet_claim_page(const struct fxb_sheet *sheet, struct fxb_sink *sink, int page,
                          struct fxb_error *err);
/* Refuses the same without claiming, for a page that the frames may turn out to need. */
bool fxb_sheet_check_page(const struct fxb_sheet *sheet, struct fxb_sink *sink, int page,
                          struct fxb_error *err);
/* The record for the file of that name. */
struct fxb_provenance fxb_sheet_provenance(const struct fxb_sheet *sheet, const char *name);
/* The names beside the sheet that start with its stem and have this ending, but that it will not
 * write. Those of a clip that it no longer has are among them. Ends with NULL. */
const char *const *fxb_sheet_other_files(const struct fxb_sheet *sheet, const char *ending);
/* Retires the pages, maps and strips that an earlier bake had, and this one lacks. */
void fxb_sheet_retire(const struct fxb_sheet *sheet, struct fxb_sink *sink);

#endif
