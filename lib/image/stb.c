/* stb's readers and block compressor. stb_image has our allocator, since it leaves
 * unwritten what a damaged file lacks, and that part of the picture would show whatever the memory
 * had held. */
#include "image/stb.h"

#include <stdlib.h>
#include <string.h>

#define STBI_MALLOC(size) fxb_alloc(1, (size_t)(size))
#define STBI_REALLOC(memory, size) fxb_realloc(memory, 1, size)
#define STBI_FREE free
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR

#ifndef __clang_analyzer__ /* it is not ours to analyse */
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_dxt.h>
#include <stb_image.h>

bool fxb_stb_read(struct fxb_image_reader *reader, int index, uint8_t **pixels,
                  struct fxb_error *err)
{
    (void)index;
    int width, height, channels;
    *pixels = stbi_load_from_memory((const uint8_t *)reader->file.data, (int)reader->file.size,
                                    &width, &height, &channels, 4);
    return (*pixels && width == reader->image.width && height == reader->image.height) ||
           fxb_image_reader_reject(
               reader, *pixels ? "its header is not valid" : stbi_failure_reason(), err);
}
