// The light that leaves a surface: from the sun, the sky and lamps. A white face square to a light of 1 shows as 1.

struct Surface {
    vec3 point, normal, to_eye, albedo;
    float roughness, metallic;
};

#if LAMPS
uniform int lamp_count;
uniform vec4 lamp_place[LAMPS];  // a point, or with w = 0 the way to a directional light
uniform vec4 lamp_light[LAMPS];  // colour, 1 / range squared
uniform vec4 lamp_cone[LAMPS];   // dotted with (the way to the lamp, 1): 0 at a spot's rim, 1 well inside
#endif

#if SHADOW_TAPS
uniform sampler2DShadow shadow_map;
uniform mat4 sun_clip;
uniform float shadow_texel, shadow_texel_metres;

float sun_reaches(vec3 point, vec3 normal) {
    // Looking up a little off the surface keeps it from shadowing itself, and unlike a depth bias leaves no gap.
    float grazing = sqrt(max(1.0 - dot(normal, to_sun) * dot(normal, to_sun), 0.0));
    point += normal * shadow_texel_metres * (0.5 + (0.6 + 0.65 * SHADOW_TAPS) * grazing);
    vec3 spot = (sun_clip * vec4(point, 1.0)).xyz;
    float inside = clamp(8.0 * (1.0 - max(max(abs(spot.x), abs(spot.y)), spot.z)), 0.0, 1.0);
    spot = spot * 0.5 + 0.5;
    float lit = 0.0;
    for (int x = 0; x < SHADOW_TAPS; x++) {
        for (int y = 0; y < SHADOW_TAPS; y++) {
            vec2 offset = (vec2(x, y) - 0.5 * (SHADOW_TAPS - 1)) * shadow_texel;
            lit += textureLod(shadow_map, vec3(spot.xy + offset, spot.z), 0.0);
        }
    }
    return mix(1.0, lit / (SHADOW_TAPS * SHADOW_TAPS), inside);
}
#else
float sun_reaches(vec3 point, vec3 normal) {
    return 1.0;
}
#endif

// Lambert, plus a GGX highlight with its visibility and Fresnel terms folded into one cheap factor.
vec3 reflected(Surface s, vec3 diffuse, vec3 mirror, vec3 to_light) {
    vec3 halfway = normalize(to_light + s.to_eye);
    float alpha = max(s.roughness * s.roughness, 0.02), aligned = max(dot(s.normal, halfway), 0.0);
    float spread = aligned * aligned * (alpha * alpha - 1.0) + 1.00001, slant = dot(to_light, halfway);
    float highlight = alpha * alpha / (spread * spread * max(slant * slant, 0.1) * (4.0 * alpha + 2.0));
    return (diffuse + mirror * highlight) * max(dot(s.normal, to_light), 0.0);
}

vec3 shade(Surface s, float sun) {
    vec3 diffuse = s.albedo * (1.0 - s.metallic), mirror = mix(vec3(0.04), s.albedo, s.metallic);
    float head_on = clamp(dot(s.normal, s.to_eye), 0.0, 1.0), rim = (1.0 - head_on) * (1.0 - head_on);
    // Faces that look away from the sun get a little less of the sky, so that shapes read in the shade too.
    vec3 soft = mix(from_below, from_above, s.normal.y * 0.5 + 0.5) * (1.0 + 0.2 * dot(s.normal, to_sun));
    float bounced_up = 2.0 * head_on * s.normal.y - s.to_eye.y, gloss = 1.0 - s.roughness;
    vec3 surroundings = mix(from_below * 1.6, mix(horizon, from_above, 0.2), smoothstep(-0.5, 0.3, bounced_up));
    vec3 light = diffuse * soft + (mirror + rim * rim * gloss * gloss * 0.6) * mix(soft, surroundings, gloss);
    light += reflected(s, diffuse, mirror, to_sun) * sunlight * sun;
#if LAMPS
    for (int i = 0; i < lamp_count; i++) {
        vec3 to_lamp = lamp_place[i].xyz - s.point * lamp_place[i].w;
        float squared = max(dot(to_lamp, to_lamp), 1e-6);
        to_lamp *= inversesqrt(squared);
        float reach = max(1.0 - squared * lamp_light[i].w, 0.0);
        float cone = clamp(dot(lamp_cone[i], vec4(to_lamp, 1.0)), 0.0, 1.0);
        float falloff = mix(1.0, 5.0 / (1.0 + squared), lamp_place[i].w) * reach * reach * cone * cone;
        light += reflected(s, diffuse, mirror, to_lamp) * lamp_light[i].rgb * falloff;
    }
#endif
    return light;
}
