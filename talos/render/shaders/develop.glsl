// From linear light to sRGB: BLOOM, GRADE and VIGNETTE, then a tone CURVE (none, neutral or filmic).

#include "screen.glsl"

#ifdef FRAGMENT
#if SAMPLES
uniform sampler2DMS light;
#else
uniform sampler2D light;
#endif
uniform sampler2D glow;
uniform float exposure, glow_strength, saturation, contrast;
uniform vec3 tint;
uniform vec4 vignette;  // colour, intensity

vec3 tone_map(vec3 color) {
#if CURVE == 1
    // Colours below the knee stay as they were authored; brighter ones roll off towards white.
    const float knee = 0.8, room = 1.0 - knee;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float mapped = 1.0 - room * room / (peak + room - knee);
    // Keeping the hue alone turns a flame pink as it pales; rolling off each channel alone turns every orange yellow.
    vec3 apart = min(color, 1.0 - room * room / (max(color, knee) + room - knee));
    return mix(vec3(mapped), mix(color * (mapped / peak), apart, 0.55), 1.0 / (0.04 * (peak - mapped) + 1.0));
#elif CURVE == 2
    // Narkowicz's fit to ACES, scaled to leave middle grey about where it was.
    color *= 0.72;
    return min(color * (2.51 * color + 0.03) / (color * (2.43 * color + 0.59) + 0.14), 1.0);
#else
    return min(color, 1.0);
#endif
}

vec3 encode(vec3 color) {
#if CURVE == 0
    vec3 curve = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
    return mix(color * 12.92, curve, step(0.0031308, color));
#else
    // The sRGB curve to within one level in 255, without pow, which is slow in software.
    vec3 root = sqrt(color), fourth = sqrt(root);
    vec3 curve = 0.585122381 * root + 0.783140355 * fourth - 0.368262736 * sqrt(fourth);
    return max(curve, min(color * 12.92, 0.04));
#endif
}

vec3 developed(vec3 color, vec3 bloom) {
    color = clamp(color, 0.0, 6e4) * exposure + bloom;
#if GRADE
    color *= tint;
    float luma = max(dot(color, vec3(0.2126, 0.7152, 0.0722)), 1e-6);
    color = max(mix(vec3(luma), color, saturation), 0.0) * pow(min(luma, 16.0) / 0.18, contrast - 1.0);
#endif
    color = tone_map(color);
#if VIGNETTE
    color = mix(color, vignette.rgb, min(1.6 * vignette.a * smoothstep(0.25, 0.8, length(uv - 0.5)), 1.0));
#endif
    return color;
}

void main() {
    vec3 bloom = BLOOM == 1 ? textureLod(glow, uv, 0.0).rgb * glow_strength : vec3(0.0), color = vec3(0.0);
    // Each sample is mapped before they are averaged, or an edge against something bright would stay jagged.
    const int count = SAMPLES > 0 ? SAMPLES : 1;
    for (int i = 0; i < count; i++) color += developed(texelFetch(light, ivec2(gl_FragCoord.xy), i).rgb, bloom);
    pixel = vec4(encode(color / count), 1.0);
}
#endif
