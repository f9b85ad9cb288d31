// Where a simulated particle's state lies.
//
// Each birth of the first generation takes the next place in a ring. In a layer of children, that
// place is a block of d_block_size slots: one for each descendant that it may have there. So no
// slot is searched for, and a particle has the same randomness and order each time round a loop.
#include "common/random.glsl"

// A slot is a column of the volume `particles`. These are its z:
const int MOTION = 0; // position and velocity
const int VITALS = 1; // age; lifetime, or 0 until it is born; size at birth; its place in the tint
const int HIT = 2;    // of the last: position, age, and 65536 * hits so far + the normal in two bytes
const int DRIFT = 3;  // how far eddies have moved it; the time that it has spent in the air; its eddies' phase
const int DYE = 4;    // its colour from emit_from
const int ORBIT = 5;  // with swirl: position and velocity about the middle of the swirl
#define PAST int(d_past) // d_samples of these, the latest first: position and age

// The one cell of `ring` holds these.
struct Ring {
    int head;  // the youngest's place
    int count; // how many are in use
    int size;
};

Ring ring_of(vec4 cell) { return Ring(int(cell.x), int(cell.y), int(cell.z)); }

// From a rank, which counts from the youngest, to a place; and back.
int round_ring(Ring ring, int rank) { return ring.head - rank + (rank > ring.head ? ring.size : 0); }

ivec3 cell_of_slot(int slot, int z) { return ivec3(slot & 2047, slot >> 11, z); }

// A first generation's rank or place, and the number within its block.
ivec2 in_blocks(int number) {
    int block = p_parent_set ? number / int(d_block_size) : number;
    return ivec2(block, number - block * int(d_block_size));
}

int id_of(int rank, int number) { return d_births_id(d_births_count - 1 - rank) * int(d_block_size) + number; }

// Its place in the tint.
float own_tint(int id) { return random4(scramble(hash(id) + 4u)).z; }
