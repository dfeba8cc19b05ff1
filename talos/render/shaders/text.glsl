// A glyph of the atlas with its outline, placed in pixels from an anchor in the picture.

#ifdef VERTEX
uniform vec2 viewport;
in vec4 box;  // left, top, width, height, with y down
in vec2 texel;
in vec3 anchor;
in float zoom;  // 0 for one texel to each pixel
in vec4 color;
out vec2 spot;
flat out vec4 paint;
flat out float depth;

void main() {
    vec2 within = vec2(gl_VertexID & 1, 1 - (gl_VertexID >> 1)) * box.zw;
    vec2 origin = (anchor.xy * 0.5 + 0.5) * viewport, offset = (box.xy + within) * vec2(1.0, -1.0);
    vec2 pixel = zoom > 0.0 ? origin + offset * zoom : floor(origin + 0.5) + offset;
    gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
    depth = anchor.z * 0.5 + 0.5 - 1e-6;  // so that it shows on a surface at its own depth
    spot = texel + within;
    paint = color;
}
#endif

#ifdef FRAGMENT
uniform sampler2D atlas;
#if SAMPLED
uniform sampler2DMS world_depth;
#else
uniform sampler2D world_depth;
#endif
uniform vec2 shrink;  // the world's pixels for each of ours
in vec2 spot;
flat in vec4 paint;
flat in float depth;
out vec4 result;

void main() {
    if (depth > texelFetch(world_depth, ivec2(gl_FragCoord.xy * shrink), 0).r) discard;
    // Rounded, so that where a glyph happens to lie in the atlas makes no difference to the picture.
    vec2 cover = texture(atlas, floor(spot * 16.0 + 0.5) / 16.0 / vec2(textureSize(atlas, 0))).rg;
    vec3 edge = vec3(dot(paint.rgb, vec3(0.3, 0.59, 0.11)) > 0.25 ? 0.05 : 0.95);
    float rim = max(cover.g - cover.r, 0.0) * 0.85;
    result = vec4(paint.rgb * cover.r + edge * rim, cover.r + rim) * paint.a;
}
#endif
