// Lays patches of a picture over the target, texel for pixel. It has premultiplied alpha, and its top row first.

#ifdef VERTEX
uniform vec2 viewport;
in vec4 area;  // left, top, right, bottom
out vec2 texel;

void main() {
    texel = mix(area.xy, area.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4((texel / viewport * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
#endif

#ifdef FRAGMENT
uniform sampler2D picture;
in vec2 texel;
out vec4 result;

void main() {
    result = texelFetch(picture, ivec2(texel), 0);
}
#endif
