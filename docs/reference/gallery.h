/* The gallery: every preset, grouped by use. */
#ifndef FXB_DOCS_GALLERY_H
#define FXB_DOCS_GALLERY_H

/* Adds it to the page. Ends the program if a preset is not in exactly one group. */
void say_gallery(void);
/* Prints a line for each preset, of the fields that docs/gallery-pictures reads. */
void print_gallery_bakes(void);

#endif
