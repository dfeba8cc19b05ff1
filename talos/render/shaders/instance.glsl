// Places a vertex by its instance. The attributes are the row that render/packing.py writes.

in vec3 vertex;
in vec4 position_roughness, rotation, scale_metallic;

vec3 turned(vec3 v) {
    // Dividing here lets a rotation be of any length, as one blended between two ticks is.
    float gain = 2.0 / max(dot(rotation, rotation), 1e-12);
    return v + gain * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

// A mirrored mesh would be inside out. Every built-in one is its own mirror image in X, so mirror it once more.
vec3 instance_scale() {
    vec3 scale = scale_metallic.xyz;
    return vec3(scale.x * scale.y * scale.z < 0.0 ? -scale.x : scale.x, scale.yz);
}

vec3 world_vertex() {
    return position_roughness.xyz + turned(vertex * instance_scale());
}
