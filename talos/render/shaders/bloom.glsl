// One STEP of bloom. 0 picks out what is bright, at a quarter of the size; 1 halves; 2 doubles, to be blended in.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D source;
uniform vec2 texel;
uniform float threshold, exposure, share;

vec3 at(float x, float y) {
    vec3 color = textureLod(source, uv + vec2(x, y) * texel, 0.0).rgb;
#if STEP == 0
    color = clamp(color, 0.0, 6e4) * exposure;
    float peak = max(max(color.r, color.g), max(color.b, 1e-4)), knee = 0.25 * threshold + 1e-4;
    float soft = clamp(peak - threshold + knee, 0.0, 2.0 * knee);
    // The cap keeps a glint of one pixel from flashing as it comes and goes.
    color *= min(max(peak - threshold, soft * soft / (4.0 * knee)), 24.0) / peak;
#endif
    return color;
}

void main() {
    const float reach = STEP == 2 ? 0.75 : 1.0;
    pixel = vec4(0.25 * (at(-reach, -reach) + at(reach, -reach) + at(-reach, reach) + at(reach, reach)), share);
}
#endif
