// Bends a vertex by its instance's pose: morph targets first, and then the skin. render/skeletons.py has the layouts.

uniform sampler2D pose_texels, morph_texels;
uniform int morph_weights_at, morph_targets, morph_vertices;
in vec4 a_joints, a_weights;

vec4 texel_of(sampler2D texels, int index) {
    return texelFetch(texels, ivec2(index & 4095, index >> 12), 0);
}

void pose(inout Vertex v, inout vec4 tangent) {
    int start = int(i_more.y);
#if MORPHED
    for (int target = 0; target < morph_targets; target++) {
        float weight = texel_of(pose_texels, start + morph_weights_at + (target >> 2))[target & 3];
        if (weight == 0.0) continue;
        int at = (target * morph_vertices + gl_VertexID) * MORPHED;
        v.position += weight * texel_of(morph_texels, at).xyz;
#if MORPHED > 1
        v.normal += weight * texel_of(morph_texels, at + 1).xyz;
#endif
#if MORPHED > 2
        tangent.xyz += weight * texel_of(morph_texels, at + 2).xyz;
#endif
    }
#endif
#if SKINNED
    vec4 x = vec4(0.0), y = vec4(0.0), z = vec4(0.0);
    for (int n = 0; n < SKINNED; n++) {
        int at = start + 3 * int(a_joints[n]);
        x += a_weights[n] * texel_of(pose_texels, at);
        y += a_weights[n] * texel_of(pose_texels, at + 1);
        z += a_weights[n] * texel_of(pose_texels, at + 2);
    }
    v.position = vec4(v.position, 1.0) * mat3x4(x, y, z);
    // By the cofactors, as for an instance.
    mat3 cofactors = mat3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    float hand = dot(x.xyz, cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v.normal = v.normal * cofactors * hand;
    tangent = vec4(tangent.xyz * mat3(x.xyz, y.xyz, z.xyz), tangent.w * hand);
#endif
    v.normal *= inversesqrt(max(dot(v.normal, v.normal), 1e-36));
}
