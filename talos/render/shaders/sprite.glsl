// Flat pictures: sprites and tiles. PART says which texels a pass takes.
#define ALL 0    // blended
#define SOLID 1  // those that hide what is behind them
#define SHEER 2  // the rest, blended
#define SHADOW 3
#define IDS 4

#ifdef VERTEX
uniform mat4 clip;
uniform mat4 place;  // a map's corners are whole pixels up to here, so that neighbours share theirs to the bit
uniform float lift;
in vec3 corner;
in vec3 across;
in vec3 down;
in vec4 rect;
in vec4 color;
in vec3 marks;  // the id's upper and lower halves, and its rank among the sorting layers
out vec2 texel;
out vec3 point;
flat out vec3 normal;
flat out vec4 limits;
flat out vec4 paint;
flat out uint owner;

void main() {
    vec2 share = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    point = (place * vec4(corner + across * share.x + down * share.y, 1.0)).xyz;
    normal = cross(mat3(place) * down, mat3(place) * across);
    texel = rect.xy + rect.zw * share;
    limits = vec4(rect.xy + 0.5, rect.xy + rect.zw - 0.5);
    paint = color;
    owner = uint(marks.x) << 16 | uint(marks.y);
    gl_Position = clip * vec4(point, 1.0);
    gl_Position.z -= lift * marks.z * gl_Position.w;
}
#endif

#ifdef FRAGMENT
#if LIT
#include "lighting.glsl"
#elif FOGGED
#include "atmosphere.glsl"
#endif
uniform sampler2D page;
in vec2 texel;
in vec3 point;
flat in vec3 normal;
flat in vec4 limits;
flat in vec4 paint;
flat in uint owner;
#if PART == IDS
out uint id;
#elif PART != SHADOW
out vec4 result;
#endif

void main() {
    // Never beyond its own picture. The nudge settles a pixel that is exactly between two texels, the same way always.
#if SMOOTH
    vec2 size = vec2(textureSize(page, 0));
    vec4 found = textureGrad(page, clamp(texel, limits.xy, limits.zw) / size, dFdx(texel) / size, dFdy(texel) / size);
#else
    vec4 found = texelFetch(page, min(ivec2(clamp(texel + 0.002, limits.xy, limits.zw)), textureSize(page, 0) - 1), 0);
#endif
    float alpha = found.a * paint.a;
#if PART == IDS
    if (found.a < 0.5) discard;
    id = owner;
#elif PART == SHADOW
    if (alpha < 0.5) discard;
#else
#if PART == SOLID
    if (alpha < 0.99) discard;
    alpha = 1.0;
#elif PART == SHEER
    if (alpha >= 0.99 || alpha == 0.0) discard;
#endif
    vec3 light = found.rgb / max(found.a, 1e-4) * paint.rgb;
#if LIT
    // In 3D a picture stands for something round, which catches light from above whichever way it is turned.
    vec3 facing = normalize(dot(normal, toward_eye(point)) < 0.0 ? -normal : normal);
    light *= diffuse_light(point, normalize(facing + vec3(0.0, 0.8 * float(FOGGED), 0.0)));
#endif
#if FOGGED
    light = fogged(light, point);
#endif
    result = vec4(light * alpha, alpha);
#endif
}
#endif
