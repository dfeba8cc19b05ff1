// The sky's colour, and fog. All colours are linear light.

#ifndef ATMOSPHERE
#define ATMOSPHERE

uniform vec4 eye;  // a point; or, with w = 0, the way back to an orthographic camera
uniform vec3 to_sun, sunlight;
uniform vec3 zenith, horizon, below, sky_glow;
uniform float sky_haze, sky_strength;
uniform vec2 sky_turn;  // the sine and cosine of its rotation
uniform sampler2D reflection;  // the sky as a panorama, rougher with each mipmap
uniform vec4 fog_color;        // an alpha of 0 stands for the sky behind
uniform vec2 fog_layer;        // the y at which it has its density, and its halvings for each metre above that
uniform float fog_density;

vec3 toward_eye(vec3 point) {
    return normalize(eye.xyz - point * eye.w);
}

vec3 unturned(vec3 ray) {
    return vec3(sky_turn.y * ray.x - sky_turn.x * ray.z, ray.y, sky_turn.x * ray.x + sky_turn.y * ray.z);
}

vec3 panorama(sampler2D picture, vec3 ray, float blur) {
    ray = unturned(ray);
    vec2 spot = vec2(atan(ray.x, -ray.z + 1e-9) * 0.15915494 + 0.5, acos(clamp(ray.y, -1.0, 1.0)) * 0.31830989);
    return textureLod(picture, spot, blur).rgb * sky_strength;
}

vec3 sky_gradient(vec3 ray) {
    float low = 1.0 - min(abs(ray.y), 1.0), band = low * low * low * low;
    float haze = mix(band * band * 0.6 + band * 0.4, 0.3 + 0.7 * low * low, sky_haze);
    float sunward = 0.5 + 0.5 * dot(ray, to_sun);
    sunward *= sunward;
    return mix(ray.y > 0.0 ? zenith : below, horizon, haze) + sky_glow * (band * band * sunward * sunward);
}

// The mean thickness of a layer of fog between two heights, as a share of that at its base.
float layered(float from, float to) {
    vec2 halvings = clamp((vec2(from, to) - fog_layer.x) * fog_layer.y, -4.0, 60.0), left = exp2(-halvings);
    float rise = halvings.y - halvings.x;
    return abs(rise) < 0.01 ? left.x : (left.x - left.y) / (0.693147 * rise);
}

// The share of a point's light that gets through the fog.
float clarity(vec3 point) {
    float thickness = 1.5 * fog_density * length(eye.xyz - point * eye.w);
    if (fog_layer.y > 0.0) thickness *= layered(mix(point.y, eye.y, eye.w), point.y);
    return exp2(-1.44 * thickness * thickness);
}

vec3 fogged(vec3 light, vec3 point) {
#if PICTURED_SKY
    vec3 behind = panorama(reflection, -toward_eye(point), 1.5);
#else
    vec3 behind = sky_gradient(-toward_eye(point));
#endif
    return mix(mix(behind, fog_color.rgb, fog_color.a), light, clarity(point));
}

#endif
