// One triangle that covers the viewport, as far away as can be.

#ifdef VERTEX
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 1.0, 1.0);
}
#else
in vec2 uv;
out vec4 pixel;
#endif
