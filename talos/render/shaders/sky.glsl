// The sky: a gradient, the sun and a layer of clouds.

#include "screen.glsl"

#ifdef FRAGMENT
#include "atmosphere.glsl"
uniform vec3 view_forward, view_right, view_up;  // the last two reach the edges of the picture
uniform vec3 cloud, sun_in_sky;
uniform vec2 sky_turn;
uniform float cloud_cover;
uniform sampler2D clouds;

void main() {
    vec3 ray = normalize(view_forward + view_right * (uv.x * 2.0 - 1.0) + view_up * (uv.y * 2.0 - 1.0));
    float off_sun = 1.0 - dot(ray, to_sun);
    vec3 color = sky_gradient(ray.y);
    color += sun_in_sky * (0.5 / (1.0 + 120.0 * off_sun) + 6.0 * (1.0 - smoothstep(0.0003, 0.0005, off_sun)));

    vec2 overhead = mat2(sky_turn.y, sky_turn.x, -sky_turn.x, sky_turn.y) * ray.xz / (abs(ray.y) + 0.22);
    float density = textureLod(clouds, overhead * 0.2 + step(ray.y, 0.0) * 0.37, 0.0).r + cloud_cover - 1.0;
    // Fainter clouds lie below the horizon too, so that the edge of a level looks out over something.
    float cover = smoothstep(0.0, ray.y > 0.0 ? 0.2 : 0.45, density) * smoothstep(0.0, 0.15, max(ray.y, -0.5 * ray.y));
    color = mix(color, mix(cloud, mix(horizon, zenith, 0.25), smoothstep(0.12, 0.5, density) * 0.6), cover * 0.9);

    // Thick fog hides the sky too, from the horizon up.
    color = mix(color, fog_color.rgb, fog_color.a * min(fog_density * 12.0 / (max(ray.y, 0.0) + 0.04), 1.0));
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;  // or the gradient shows bands
    pixel = to_screen(color) + dither / 255.0;
}
#endif
