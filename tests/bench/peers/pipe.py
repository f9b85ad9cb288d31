"""pipe.py SHADER WIDTH HEIGHT FRAMES FFMPEG_OPTION...: draws with moderngl, encodes with ffmpeg."""
import struct
import subprocess
import sys
from pathlib import Path

import moderngl

width, height, frames = map(int, sys.argv[2:5])
# Started first, so that it loads while the context opens.
ffmpeg = subprocess.Popen(
    ["ffmpeg", "-v", "error", "-f", "rawvideo", "-pix_fmt", "rgba", "-s", f"{width}x{height}",
     "-r", "30", "-i", "-", *sys.argv[5:]], stdin=subprocess.PIPE)
assert ffmpeg.stdin

context = moderngl.create_standalone_context(backend="egl")
program = context.program(
    vertex_shader="#version 100\nattribute vec2 p; void main() { gl_Position = vec4(p, 0, 1); }",
    fragment_shader="#version 100\n" + Path(sys.argv[1]).read_text())
corners = context.buffer(struct.pack("6f", -1, -1, 3, -1, -1, 3))
triangle = context.simple_vertex_array(program, corners, "p")
target = context.simple_framebuffer((width, height))
target.use()
program["u_resolution"].value = (width, height)
pixels = bytearray(width * height * 4)
for frame in range(frames):
    program["u_time"].value = frame / 30
    triangle.render()
    target.read_into(pixels, components=4)
    ffmpeg.stdin.write(pixels)
ffmpeg.stdin.close()
sys.exit(ffmpeg.wait())
