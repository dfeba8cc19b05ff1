// Reads the sun's shadow map, in which the cascades of render/shadows.py lie side by side.

#if CASCADES
uniform sampler2DShadow shadow_map;
uniform mat4 sun_clip;               // of the first cascade
uniform vec4 cascade_fit[CASCADES];  // from that to each: an offset, and a scale
uniform int cascade_count;
uniform float shadow_side;
uniform vec2 shadow_texel;

// A tent filter 3 or 5 texels wide, from 2 or 3 bilinear lookups each way.
float filtered(vec2 texel, float depth) {
    vec2 base = floor(texel + 0.5), f = texel + 0.5 - base;
#if SHADOW_TAPS == 2
    vec2 weight[2] = vec2[](3.0 - 2.0 * f, 1.0 + 2.0 * f);
    vec2 offset[2] = vec2[]((2.0 - f) / weight[0] - 1.0, f / weight[1] + 1.0);
    const float total = 16.0;
#else
    vec2 weight[3] = vec2[](4.0 - 3.0 * f, vec2(7.0), 1.0 + 3.0 * f);
    vec2 offset[3] = vec2[]((3.0 - 2.0 * f) / weight[0] - 2.0, (3.0 + f) / 7.0, f / weight[2] + 2.0);
    const float total = 144.0;
#endif
    float lit = 0.0;
    for (int x = 0; x < SHADOW_TAPS; x++) {
        for (int y = 0; y < SHADOW_TAPS; y++) {
            vec2 spot = (base - 0.5 + vec2(offset[x].x, offset[y].y)) * shadow_texel;
            lit += weight[x].x * weight[y].y * textureLod(shadow_map, vec3(spot, depth), 0.0);
        }
    }
    return lit / total;
}

// 1 well inside a cascade, falling to 0 just short of its rim.
float within(vec3 spot) {
    return clamp(10.0 * (0.96 - max(max(abs(spot.x), abs(spot.y)), abs(spot.z))), 0.0, 1.0);
}

float sun_reaches(vec3 point, vec3 normal) {
    if (cascade_count == 0) return 1.0;
    vec3 first = (sun_clip * vec4(point, 1.0)).xyz;
    // Where two cascades meet, their pixels are mingled: one lookup, and no line where the sharpness changes.
#ifdef FRAGMENT
    float grain = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
#else
    float grain = 0.5;
#endif
    vec3 spot = first * cascade_fit[CASCADES - 1].w + cascade_fit[CASCADES - 1].xyz;
    float index = CASCADES - 1, strength = within(spot);
    for (int i = CASCADES - 2; i >= 0; i--) {
        vec3 here = first * cascade_fit[i].w + cascade_fit[i].xyz;
        bool inside = within(here) > grain;
        spot = inside ? here : spot;
        index = inside ? float(i) : index;
    }
    index = min(index, float(cascade_count - 1));
    strength = index < float(cascade_count - 1) ? 1.0 : strength;
    // Looking up a little off the surface keeps it from shadowing itself, and unlike a depth bias leaves no gap.
    float facing = dot(normal, to_sun), grazing = sqrt(max(1.0 - facing * facing, 0.0));
    vec3 outwards = mat3(sun_clip) * normal / length(vec3(sun_clip[0].x, sun_clip[1].x, sun_clip[2].x));
    spot += outwards * (2.0 / shadow_side) * (0.4 + (0.2 + 0.95 * SHADOW_TAPS) * grazing);
    spot = spot * 0.5 + 0.5;
    return mix(1.0, filtered((spot.xy + vec2(index, 0.0)) * shadow_side, spot.z), strength);
}
#else
float sun_reaches(vec3 point, vec3 normal) {
    return 1.0;
}
#endif
