// Places a vertex by its instance. The i_ attributes are the row that render/packing.py writes.

in vec4 i_x, i_y, i_z;  // the rows of its matrix
in vec4 i_color;
#if PASS != SHADOW_PASS || SKINNED || MORPHED
in vec4 i_glow;  // emitted light, roughness
in vec4 i_more;  // metallic, checker (or where a bent part's pose starts), id
#endif

vec3 placed(vec4 v) {
    return vec3(dot(i_x, v), dot(i_y, v), dot(i_z, v));
}

bool is_mirrored() {
    return dot(i_x.xyz, cross(i_y.xyz, i_z.xyz)) < 0.0;
}

// By the cofactors, which hold under any stretch, and even for a mesh that is squashed flat.
vec3 placed_normal(vec3 n) {
    vec3 turned = n * mat3(cross(i_y.xyz, i_z.xyz), cross(i_z.xyz, i_x.xyz), cross(i_x.xyz, i_y.xyz));
    float longest = max(max(length(i_x.xyz), length(i_y.xyz)), max(length(i_z.xyz), 1e-15));
    return turned / (is_mirrored() ? -longest * longest : longest * longest);
}
