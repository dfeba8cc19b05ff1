// A material's maps, and what its own GLSL is handed. Each NAME_MAP is 0 for none, or else 1, plus 1 to read the
// second set of coordinates, plus 2 and 4 to mirror it across and down.

struct Vertex {
    vec3 position, normal;  // in the mesh's own space
    vec2 uv;
    vec3 origin;            // of the instance, in the world
};

struct Fragment {
    vec3 position, normal;  // in the world
    vec2 uv;
    vec4 color;
    vec3 emissive;
    float roughness, metallic, occlusion;
};

#ifdef FRAGMENT
uniform sampler2D base_color_map, metallic_roughness_map, normal_map, emissive_map, occlusion_map;
uniform vec3 base_color_uv[2], metallic_roughness_uv[2], normal_uv[2], emissive_uv[2], occlusion_uv[2];
uniform float normal_scale, occlusion_strength;

vec2 map_uv(int kind, vec3 transform[2], vec4 sets) {
    vec3 given = vec3(((kind - 1) & 1) == 0 ? sets.xy : sets.zw, 1.0);
    return vec2(dot(transform[0], given), dot(transform[1], given));
}

vec4 read_map(sampler2D map, int kind, vec3 transform[2], vec4 sets) {
    vec2 at = map_uv(kind, transform, sets), folded = 1.0 - abs(mod(at, 2.0) - 1.0);
    return texture(map, vec2(((kind - 1) & 2) == 0 ? at.x : folded.x, ((kind - 1) & 4) == 0 ? at.y : folded.y));
}

// The ways in which an image runs right and up over a surface that has no tangents of its own.
mat3 frame_on_screen(vec3 point, vec3 normal, vec2 at) {
    vec3 x = cross(dFdy(point), normal), y = cross(normal, dFdx(point));
    vec3 right = x * dFdx(at.x) + y * dFdy(at.x), up = -(x * dFdx(at.y) + y * dFdy(at.y));
    float size = inversesqrt(max(max(dot(right, right), dot(up, up)), 1e-36)) * sign(dot(x, dFdx(point)));
    return mat3(right * size, up * size, normal);
}
#endif
