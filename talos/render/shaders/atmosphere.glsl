// The sky's colour, fog, and the step from light to the screen.

uniform vec3 zenith, horizon, below, from_above, from_below;
uniform vec3 to_sun, sunlight;
uniform vec4 fog_color;  // an alpha of 0 stands for the sky behind
uniform float fog_density, exposure;

vec3 sky_gradient(float up) {
    float haze = 1.0 - min(abs(up), 1.0);
    haze *= haze;
    haze *= haze;
    return mix(up > 0.0 ? zenith : below, horizon, haze * haze * 0.6 + haze * 0.4);
}

vec3 fogged(vec3 color, float up, float metres) {
    float thickness = 1.5 * fog_density * metres;
    return mix(mix(sky_gradient(up), fog_color.rgb, fog_color.a), color, exp2(-1.44 * thickness * thickness));
}

// Colours below the knee stay as they were authored; brighter ones keep their hue and roll off towards white.
vec3 tone_map(vec3 color) {
    const float knee = 0.8, room = 1.0 - knee;
    float peak = max(max(color.r, color.g), max(color.b, knee));
    float mapped = 1.0 - room * room / (peak + room - knee);
    return mix(vec3(mapped), color * (mapped / peak), 1.0 / (0.15 * (peak - mapped) + 1.0));
}

// The sRGB curve to within one level in 255, without pow, which is slow in software.
vec3 encode(vec3 color) {
    vec3 root = sqrt(color), fourth = sqrt(root);
    vec3 curve = 0.585122381 * root + 0.783140355 * fourth - 0.368262736 * sqrt(fourth);
    return max(curve, min(color * 12.92, 0.04));
}

vec4 to_screen(vec3 light) {
    vec3 color = encode(tone_map(max(light * exposure, 0.0)));
    return vec4(color, dot(color, vec3(0.299, 0.587, 0.114)));  // anti-aliasing reads brightness from alpha
}
