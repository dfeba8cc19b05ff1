// Lit meshes. PANELS: flat rectangular faces, with soft edges and a checker. FACETS: a normal for each triangle.
// VEILED: the share `fade` of the pixels is dropped.

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

VARYING vec3 point;
flat VARYING vec4 paint;  // colour, roughness
flat VARYING vec4 glow;   // emitted light, metallic
#if PANELS
VARYING vec2 on_face;        // metres from the face's centre
flat VARYING vec4 across;    // the face's two axes, each with half the face's length along it
flat VARYING vec4 along;
flat VARYING vec4 facing;    // its normal, and the strength of its checker
#elif !FACETS
VARYING vec3 facing;
#endif

#ifdef VERTEX
#include "instance.glsl"
uniform mat4 clip;
in vec3 normal;
in vec4 color_checker;
in vec3 emissive;

void main() {
    point = world_vertex();
    paint = vec4(color_checker.rgb, position_roughness.w);
    glow = vec4(emissive, scale_metallic.w);
    vec3 scale = instance_scale();
#if PANELS
    vec3 u = abs(normal.zxy), v = abs(normal.yzx);
    vec2 half_size = 0.5 * vec2(dot(u, abs(scale)), dot(v, abs(scale)));
    on_face = vec2(dot(u, vertex * scale), dot(v, vertex * scale));
    across = vec4(turned(u), half_size.x);
    along = vec4(turned(v), half_size.y);
    bool large = min(half_size.x, half_size.y) >= 1.0 && max(half_size.x, half_size.y) >= 2.0;
    facing = vec4(turned(dot(abs(normal), scale) < 0.0 ? -normal : normal), large ? color_checker.a : 0.0);
#elif !FACETS
    facing = turned(normal * scale.yzx * scale.zxy);
#endif
    gl_Position = clip * vec4(point, 1.0);
}
#endif

#ifdef FRAGMENT
#include "atmosphere.glsl"
#include "lighting.glsl"
uniform float fade;
out vec4 pixel;

#if PANELS
// From -1 to 1 by the square, averaged over the pixel so that far squares fade rather than shimmer.
float checker(vec2 metres, vec2 width) {
    vec2 wave = 2.0 * (abs(fract((metres - 0.5 * width) * 0.5) - 0.5) - abs(fract((metres + 0.5 * width) * 0.5) - 0.5));
    return wave.x * wave.y / (width.x * width.y);
}
#endif

void main() {
#if VEILED
    if (fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403))) < fade) discard;
#endif
    vec3 albedo = paint.rgb;
#if PANELS
    vec2 half_size = vec2(across.w, along.w), width = fwidth(on_face) + 1e-4;
    albedo *= 1.0 + facing.w * checker(on_face, width);
    // The normal leans outwards near an edge, which then catches the light as a rounded one would.
    float bevel = min(0.05, 0.2 * min(half_size.x, half_size.y));
    vec2 lean = clamp((abs(on_face) - half_size + bevel) / max(vec2(bevel), width), 0.0, 1.0) * sign(on_face);
    vec3 surface = facing.xyz, normal = normalize(surface + across.xyz * lean.x + along.xyz * lean.y);
#elif FACETS
    vec3 normal = normalize(cross(dFdx(point), dFdy(point))), surface = normal;
#else
    vec3 normal = normalize(facing), surface = normal;
#endif
    vec3 light = shade(Surface(point, normal, surface, albedo, paint.a, glow.a, 1.0));
    pixel = vec4(fogged(light + glow.rgb, point), 1.0);
}
#endif
