#include "camera.glsl"

void main() {
    place(p_position + turn(fx_mesh_position, d_heading_turn), turn(fx_mesh_normal, d_heading_turn),
          p_color.rgb);
}
