// Copies the picture to its target, at the target's size. With FXAA it blurs along the edges that it finds.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D picture;
uniform vec2 texel;

vec4 at(vec2 offset) {
    return textureLod(picture, uv + offset * texel, 0.0);
}

float luma(float x, float y) {
    return dot(at(vec2(x, y)).rgb, vec3(0.299, 0.587, 0.114));
}

void main() {
#if FXAA
    float a = luma(-0.5, -0.5), b = luma(0.5, -0.5), c = luma(-0.5, 0.5), d = luma(0.5, 0.5);
    vec2 edge = vec2(c + d - a - b, a + c - b - d);
    // Where there is no edge this has no length, and the pixel is copied as it is.
    edge /= min(abs(edge.x), abs(edge.y)) + 0.04;
    edge *= min(1.0, 2.4 / (length(edge) + 1e-4));
    pixel = vec4(0.5 * (at(edge * 0.4).rgb + at(edge * -0.4).rgb), 1.0);
#else
    pixel = vec4(at(vec2(0.0)).rgb, 1.0);
#endif
}
#endif
