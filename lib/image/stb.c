/* stb's readers and block compressor. stb_image has our allocator, since it leaves
 * unwritten what a damaged file lacks, and that part of the picture would show whatever the memory
 * had held. */
#include "base/memory.h"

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
