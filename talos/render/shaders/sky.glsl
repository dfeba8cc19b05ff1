// The sky: one PLAIN colour, a gradient or a PICTURED_SKY; then STARS, the sun and a layer of CLOUDS.

#include "screen.glsl"

#ifdef FRAGMENT
#include "atmosphere.glsl"
uniform vec3 view_forward, view_right, view_up;  // the last two reach the edges of the picture
uniform int all_round;                           // draw a panorama instead of the view
uniform vec3 cloud, sun_in_sky;
uniform float cloud_cover, stars;
uniform sampler2D clouds, backdrop;

vec3 scrambled(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell) + 512) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16u;
    bits += bits.yzx * bits.zxy;
    return vec3(bits >> 8u) / 16777216.0;
}

// Space is cut into cells, and a few of those that the sky passes through hold a star.
vec3 starlight(vec3 ray) {
    vec3 place = unturned(ray) * 70.0, cell = floor(place), luck = scrambled(cell);
    float blur = max(length(fwidth(place)) * 0.45, 0.05);
    float gap = length(place - normalize(cell + 0.3 + 0.4 * luck) * 70.0) / blur;
    float magnitude = fract(luck.x * 97.0);
    magnitude *= magnitude * magnitude;
    float light = step(fract(luck.y * 61.0), 0.12) * (0.1 + 1.6 * magnitude) * exp2(-2.0 * gap * gap);
    return mix(vec3(1.0, 0.85, 0.7), vec3(0.7, 0.85, 1.0), luck.z) * light * min(0.12 / blur, 1.0);
}

vec3 clouded(vec3 color, vec3 ray, float off_sun) {
    vec2 overhead = unturned(ray).xz / (abs(ray.y) + 0.22) * 0.2 + step(ray.y, 0.0) * 0.37;
    float density = textureLod(clouds, overhead, 0.0).r + cloud_cover - 1.0;
    density += 0.14 * (textureLod(clouds, overhead * 4.3, 0.0).r - 0.5);
    // Fainter clouds lie below the horizon too, so that the edge of a level looks out over something.
    float height = max(ray.y, PICTURED_SKY == 1 ? 0.0 : -0.5 * ray.y);
    float cover = smoothstep(0.0, ray.y > 0.0 ? 0.2 : 0.45, density) * smoothstep(0.0, 0.15, height);
    cover *= smoothstep(-0.45, -0.15, ray.y);  // but none behind what is seen from above
    vec3 shaded = PICTURED_SKY == 1 ? 0.35 * cloud + 0.3 * color : mix(horizon, zenith, 0.25);
    vec3 lit = cloud + sun_in_sky * 0.5 / (1.0 + 25.0 * off_sun);
    return mix(color, mix(lit, shaded, smoothstep(0.12, 0.5, density) * 0.6), cover * 0.9);
}

void main() {
    vec3 ray = normalize(view_forward + view_right * (uv.x * 2.0 - 1.0) + view_up * (uv.y * 2.0 - 1.0));
#if PLAIN
    vec3 color = horizon;
#else
#if PICTURED_SKY
    vec3 color = panorama(backdrop, ray, 0.0);
#else
    if (all_round == 1) {
        vec2 angle = vec2(uv.x * 2.0 - 1.0, uv.y) * 3.14159265;
        ray = vec3(sin(angle.y) * sin(angle.x), cos(angle.y), -sin(angle.y) * cos(angle.x));
    }
    vec3 color = sky_gradient(ray);
#endif
    float off_sun = max(1.0 - dot(ray, to_sun), 0.0);
    color += sun_in_sky * (0.2 / (1.0 + 100.0 * off_sun) + 1.2 / (1.0 + 2500.0 * off_sun));
    vec3 beyond = sun_in_sky * 30.0 * (1.0 - smoothstep(0.00008, 0.0002, off_sun)) * smoothstep(-0.01, 0.01, ray.y);
#if STARS
    beyond += starlight(ray) * stars * smoothstep(0.05, 0.4, ray.y);
#endif
    color += beyond;
#if CLOUDS
    color = clouded(color, ray, off_sun);
#endif
    // Or the gradient shows bands. A level of sRGB is about this much light.
    color += sqrt(color) * (fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5) * 0.008;
#endif
    // Thick fog hides the sky too, from the horizon up.
    float hidden = fog_density * 12.0 / (max(ray.y, 0.0) + 0.04);
    if (fog_layer.y > 0.0) {  // a ray that rises leaves a layer, and one that falls never does
        float crossed = layered(eye.y * eye.w, eye.y * eye.w) / (0.693147 * fog_layer.y * max(ray.y, 1e-4));
        hidden = 1.0 - exp2(-2.0 * fog_density * (crossed + max(-ray.y, 0.0) * 1e4));
    }
    color = mix(color, fog_color.rgb, fog_color.a * min(hidden, 1.0));
    pixel = vec4(min(color, 6e4), 1.0);
}
#endif
