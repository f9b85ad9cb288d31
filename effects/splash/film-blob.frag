// The same blobs, into the film's targets.
#define out_dye out_film_dye
#define out_froth out_film_froth
#include "drop.frag"
