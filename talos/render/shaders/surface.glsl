// Meshes, in every pass. render/styles.py says what each define means.

#define COLOR_PASS 0
#define SHADOW_PASS 1
#define ID_PASS 2
#define UNLIT 0
#define PER_VERTEX 1
#define PER_PIXEL 2
#define PAINTED (PASS == COLOR_PASS || CUT)
#define SHAPED (PASS == COLOR_PASS && SHADING != UNLIT || PAINTED && OWN_FRAGMENT)
#define GOURAUD (PASS == COLOR_PASS && SHADING == PER_VERTEX && !FACETS)

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif

#if PAINTED
VARYING vec3 v_point;
flat VARYING vec4 v_color;
#if UV_SETS
VARYING vec4 v_uv;
#endif
#if COLORS
VARYING vec4 v_vertex_color;
#endif
#endif
#if PASS == COLOR_PASS
flat VARYING vec4 v_glow;  // emitted light, roughness
flat VARYING float v_metallic;
#elif PASS == ID_PASS
flat VARYING uint v_id;
#endif
#if SHAPED && PANELS
VARYING vec2 v_on_face;      // metres from the face's centre
flat VARYING vec4 v_across;  // the face's two axes, each with half the face's length along it
flat VARYING vec4 v_along;
flat VARYING vec4 v_facing;  // its normal, and the strength of its checker
#elif SHAPED && !FACETS
VARYING vec3 v_facing;
#endif
#if TANGENTS
VARYING vec4 v_tangent;
#endif
#if GOURAUD
VARYING vec3 v_light;
#if TWO_SIDED
VARYING vec3 v_back_light;
#endif
#endif

#include "material.glsl"
uniform float time;

#ifdef VERTEX
#include "instance.glsl"
#if GOURAUD
#include "lighting.glsl"
#endif
uniform mat4 clip;
in vec3 a_position, a_normal;
in vec4 a_tangent, a_color;
in vec2 a_uv0, a_uv1;
#if SKINNED || MORPHED
#include "posing.glsl"
#endif

#if OWN_VERTEX
// One file holds both of a material's functions, and these would not compile in this stage.
#define discard
#define dFdx(value) (value)
#define dFdy(value) (value)
#define fwidth(value) (value)
#include "own.glsl"
#endif

void main() {
    Vertex v = Vertex(a_position, vec3(0.0, 1.0, 0.0), vec2(0.0), vec3(i_x.w, i_y.w, i_z.w));
#if NORMALS
    v.normal = a_normal;
#endif
#if UV_SETS
    v.uv = a_uv0;
#endif
    vec4 tangent = TANGENTS != 0 ? a_tangent : vec4(0.0);
#if SKINNED || MORPHED
    pose(v, tangent);
#endif
#if OWN_VERTEX
    vertex(v);
#endif
    vec3 point = placed(vec4(v.position, 1.0));
    gl_Position = clip * vec4(point, 1.0);
#if PAINTED
    v_point = point;
    v_color = i_color;
#if UV_SETS
    v_uv = vec4(v.uv, UV_SETS > 1 ? a_uv1 : v.uv);
#endif
#if COLORS
    v_vertex_color = a_color;
#endif
#endif
#if PASS == COLOR_PASS
    v_glow = i_glow;
    v_metallic = i_more.x;
#elif PASS == ID_PASS
    v_id = uint(i_more.z);
#endif
#if SHAPED && PANELS
    vec3 first = abs(v.normal.zxy), second = abs(v.normal.yzx);
    vec3 across = placed(vec4(first, 0.0)), along = placed(vec4(second, 0.0));
    vec2 size = max(vec2(length(across), length(along)), 1e-9);
    v_on_face = vec2(dot(first, v.position), dot(second, v.position)) * size;
    v_across = vec4(across / size.x, 0.5 * size.x);
    v_along = vec4(along / size.y, 0.5 * size.y);
    bool large = min(size.x, size.y) >= 1.999 && max(size.x, size.y) >= 3.999;
    v_facing = vec4(normalize(placed_normal(v.normal)), large ? i_more.y : 0.0);
#elif SHAPED && !FACETS
    v_facing = placed_normal(v.normal);
#endif
#if TANGENTS
    v_tangent = vec4(placed(vec4(tangent.xyz, 0.0)), is_mirrored() ? -tangent.w : tangent.w);
#endif
#if GOURAUD
    v_light = diffuse_light(point, normalize(v_facing));
#if TWO_SIDED
    v_back_light = diffuse_light(point, -normalize(v_facing));
#endif
#endif
}
#endif

#ifdef FRAGMENT
#if PASS == COLOR_PASS && SHADING != UNLIT
#include "lighting.glsl"
#elif PASS == COLOR_PASS
#include "atmosphere.glsl"
#endif
uniform float veil_fade, alpha_cutoff;
#if PASS == COLOR_PASS
out vec4 o_pixel;
#elif PASS == ID_PASS
out uint o_id;
#endif

#if PAINTED && OWN_FRAGMENT
#include "own.glsl"
#endif

#if SHAPED && PANELS
// From -1 to 1 by the square, averaged over the pixel so that far squares fade rather than shimmer.
float checker(vec2 metres, vec2 width) {
    vec2 wave = 2.0 * (abs(fract((metres - 0.5 * width) * 0.5) - 0.5) - abs(fract((metres + 0.5 * width) * 0.5) - 0.5));
    return wave.x * wave.y / (width.x * width.y);
}
#endif

#if PAINTED
// Returns what the material makes of this pixel, and the normal of the mesh itself.
Fragment painted_pixel(out vec3 plain) {
    Fragment f = Fragment(v_point, vec3(0.0, 1.0, 0.0), vec2(0.0), v_color, vec3(0.0), 1.0, 0.0, 1.0);
    vec4 sets = vec4(0.0), texel = vec4(1.0);
#if UV_SETS
    sets = v_uv;
    f.uv = sets.xy;
#endif
#if COLORS
    texel = v_vertex_color;
#endif
#if BASE_COLOR_MAP
    texel *= read_map(base_color_map, BASE_COLOR_MAP, base_color_uv, sets);
#endif
    f.color *= vec4(texel.rgb, SEE_THROUGH != 0 ? texel.a : 1.0);

    float side = TWO_SIDED != 0 && !gl_FrontFacing ? -1.0 : 1.0;
#if SHAPED && PANELS
    vec2 half_size = vec2(v_across.w, v_along.w), width = fwidth(v_on_face) + 1e-4;
    f.color.rgb *= 1.0 + v_facing.w * checker(v_on_face, width);
    // The normal leans outwards near an edge, which then catches the light as a rounded one would.
    float bevel = min(0.05, 0.2 * min(half_size.x, half_size.y));
    vec2 lean = clamp((abs(v_on_face) - half_size + bevel) / max(vec2(bevel), width), 0.0, 1.0) * sign(v_on_face);
    plain = v_facing.xyz * side;
    f.normal = normalize(v_facing.xyz + v_across.xyz * lean.x + v_along.xyz * lean.y) * side;
#elif SHAPED && FACETS
    f.normal = plain = normalize(cross(dFdx(v_point), dFdy(v_point)));
#elif SHAPED
    f.normal = plain = v_facing * inversesqrt(max(dot(v_facing, v_facing), 1e-30)) * side;
#else
    plain = f.normal;
#endif

#if PASS == COLOR_PASS
    f.emissive = v_glow.rgb;
    f.roughness = v_glow.a;
    f.metallic = v_metallic;
#endif
#if NORMAL_MAP
    vec3 bump = (read_map(normal_map, NORMAL_MAP, normal_uv, sets).xyz * 2.0 - 1.0) * vec3(vec2(normal_scale), 1.0);
#if TANGENTS
    vec3 right = v_tangent.xyz - f.normal * dot(f.normal, v_tangent.xyz);
    right *= inversesqrt(max(dot(right, right), 1e-30));
    mat3 frame = mat3(right * side, cross(f.normal, right) * v_tangent.w, f.normal);
#else
    mat3 frame = frame_on_screen(v_point, f.normal, map_uv(NORMAL_MAP, normal_uv, sets));
#endif
    f.normal = normalize(frame * bump + f.normal * 1e-4);
#endif
#if METALLIC_ROUGHNESS_MAP
    vec4 finish = read_map(metallic_roughness_map, METALLIC_ROUGHNESS_MAP, metallic_roughness_uv, sets);
    f.roughness *= finish.g;
    f.metallic *= finish.b;
#endif
#if EMISSIVE_MAP
    f.emissive *= read_map(emissive_map, EMISSIVE_MAP, emissive_uv, sets).rgb;
#endif
#if OCCLUSION_MAP
    f.occlusion = mix(1.0, read_map(occlusion_map, OCCLUSION_MAP, occlusion_uv, sets).r, occlusion_strength);
#endif
#if OWN_FRAGMENT
    fragment(f);
#endif
    return f;
}
#endif

void main() {
#if PAINTED
    vec3 plain;
    Fragment f = painted_pixel(plain);
#endif
#if CUT
    if (f.color.a < alpha_cutoff) discard;
#endif
#if VEILED
    if (fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403))) < veil_fade) discard;
#endif
#if PASS == COLOR_PASS
#if SHADING == PER_PIXEL
    vec3 light = shade(Surface(v_point, f.normal, plain, f.color.rgb, f.roughness, f.metallic, f.occlusion));
#elif GOURAUD && TWO_SIDED
    vec3 light = f.color.rgb * (gl_FrontFacing ? v_light : v_back_light);
#elif GOURAUD
    vec3 light = f.color.rgb * v_light;
#elif SHADING == PER_VERTEX
    vec3 light = f.color.rgb * diffuse_light(v_point, f.normal);
#else
    vec3 light = f.color.rgb;
#endif
    float alpha = BLENDED != 0 ? clamp(f.color.a, 0.0, 1.0) : 1.0;
    o_pixel = vec4(fogged(light + f.emissive, v_point), 1.0) * alpha;
#elif PASS == ID_PASS
    o_id = v_id;
#endif
}
#endif
