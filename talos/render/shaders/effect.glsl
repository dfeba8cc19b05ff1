// A project's own full-screen effect, and what it may call.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D talos_light, talos_depth;
uniform vec3 talos_lens;  // near, far, and 1 if it is orthographic
uniform vec2 resolution;
uniform float time;

vec3 scene(vec2 at) {
    return textureLod(talos_light, at, 0.0).rgb;
}

float scene_depth(vec2 at) {
    float depth = textureLod(talos_depth, at, 0.0).r, near = talos_lens.x, far = talos_lens.y;
    return talos_lens.z > 0.0 ? mix(near, far, depth) : near * far / mix(far, near, depth);
}

#include "custom.glsl"

void main() {
    pixel = vec4(effect(uv), 1.0);
}
#endif
