// The light that leaves a surface: from the sun, the sky and lamps. A white face square to a light of 1 shows as 1.

#include "atmosphere.glsl"

struct Surface {
    vec3 point, normal, geometric_normal, albedo;
    float roughness, metallic, occlusion;
};

uniform vec3 soft_light[9];  // see soft_light in render/panorama.py

#if LAMPS
uniform int lamp_count;
uniform vec4 lamp_place[LAMPS];  // a point, or with w = 0 the way to a directional light
uniform vec4 lamp_light[LAMPS];  // colour, 1 / range squared
uniform vec4 lamp_cone[LAMPS];   // dotted with (the way to the lamp, 1): 0 at a spot's rim, 1 well inside
#endif

#include "cascades.glsl"

// What a matte face gets from the whole sky.
vec3 skylight(vec3 normal) {
    vec3 n = unturned(normal);
    vec3 light = soft_light[0] + soft_light[1] * n.x + soft_light[2] * n.y + soft_light[3] * n.z;
    light += soft_light[4] * (n.x * n.y) + soft_light[5] * (n.y * n.z) + soft_light[6] * (n.z * n.x);
    return max(light + soft_light[7] * (n.x * n.x - n.z * n.z) + soft_light[8] * (3.0 * n.y * n.y - 1.0), 0.0);
}

#if LAMPS
// The first lamp from `i` on whose range holds a point, or else the last. Software OpenGL runs both sides of every
// branch, so only a loop can spare it the lamps that are out of reach.
int next_lamp(int i, vec3 point) {
    for (; i < lamp_count - 1; i++) {
        vec3 way = lamp_place[i].xyz - point;
        if (dot(way, way) * lamp_light[i].w < 1.0) break;
    }
    return i;
}

// The light of one lamp at a point, and the way to it.
vec3 lamplight(int i, vec3 point, out vec3 to_lamp) {
    to_lamp = lamp_place[i].xyz - point * lamp_place[i].w;
    float squared = max(dot(to_lamp, to_lamp), 1e-6);
    to_lamp *= inversesqrt(squared);
    float reach = max(1.0 - squared * lamp_light[i].w, 0.0);
    float cone = clamp(dot(lamp_cone[i], vec4(to_lamp, 1.0)), 0.0, 1.0);
    return lamp_light[i].rgb * (mix(1.0, 5.0 / (1.0 + squared), lamp_place[i].w) * reach * reach * cone * cone);
}
#endif

// What falls on a matte face, which times its colour is what leaves it.
vec3 diffuse_light(vec3 point, vec3 normal) {
    vec3 light = skylight(normal) + sunlight * (max(dot(normal, to_sun), 0.0) * sun_reaches(point, normal));
#if LAMPS
    for (int i = 0; i < lamp_count; i++) {
        i = next_lamp(i, point);
        vec3 to_lamp, lamp = lamplight(i, point, to_lamp);
        light += lamp * max(dot(normal, to_lamp), 0.0);
    }
#endif
    return light;
}

// Lambert, plus a GGX highlight with its visibility and Fresnel terms folded into one cheap factor.
vec3 reflected(Surface s, vec3 to_eye, vec3 diffuse, vec3 mirror, vec3 to_light) {
    vec3 halfway = normalize(to_light + to_eye + 1e-6);
    float alpha = max(s.roughness * s.roughness, 0.02), aligned = clamp(dot(s.normal, halfway), 0.0, 1.0);
    float spread = aligned * aligned * (alpha * alpha - 1.0) + 1.00001, slant = dot(to_light, halfway);
    float highlight = alpha * alpha / (spread * spread * max(slant * slant, 0.1) * (4.0 * alpha + 2.0));
    return (diffuse + mirror * highlight) * max(dot(s.normal, to_light), 0.0);
}

// The share of its surroundings that a surface mirrors: Karis's fit to the integral of GGX.
vec3 mirrored(vec3 mirror, float roughness, float head_on) {
    vec4 r = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float rim = min(r.x * r.x, exp2(-9.28 * head_on)) * r.x + r.y;
    vec2 fit = vec2(-1.04, 1.04) * rim + r.zw;
    // Light that bounces more than once in a rough metal is not lost.
    return (mirror * fit.x + max(fit.y, 0.0)) * (1.0 + mirror * (1.0 / (fit.x + fit.y) - 1.0));
}

vec3 shade(Surface s) {
    vec3 to_eye = toward_eye(s.point), soft = skylight(s.normal), surroundings = soft;
    vec3 diffuse = s.albedo * (1.0 - s.metallic), mirror = mix(vec3(0.04), s.albedo, s.metallic);
    float head_on = clamp(dot(s.normal, to_eye), 0.0, 1.0);
    // What is rough mirrors only a blur, which the soft light is already.
    float sharp = clamp((mix(0.62, 1.0, s.metallic) - s.roughness) * 5.0, 0.0, 1.0);
    if (sharp > 0.0) {
        vec3 bounced = normalize(mix(reflect(-to_eye, s.normal), s.normal, s.roughness * s.roughness * 0.7));
        surroundings = mix(soft, panorama(reflection, bounced, s.roughness * 6.67), sharp);
    }
    vec3 light = (diffuse * soft + mirrored(mirror, s.roughness, head_on) * surroundings) * s.occlusion;
    light += reflected(s, to_eye, diffuse, mirror, to_sun) * sunlight * sun_reaches(s.point, s.geometric_normal);
#if LAMPS
    for (int i = 0; i < lamp_count; i++) {
        i = next_lamp(i, s.point);
        vec3 to_lamp, lamp = lamplight(i, s.point, to_lamp);
        light += reflected(s, to_eye, diffuse, mirror, to_lamp) * lamp;
    }
#endif
    return min(light, 6e4);  // the canvas holds half floats
}
