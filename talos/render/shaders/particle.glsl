// A particle: a quad that faces the eye. Light and fog are worked out at its corners, since particles overlap deeply.

#ifdef VERTEX
#include "lighting.glsl"

uniform mat4 clip;
uniform vec3 view_right, view_up;
uniform float pixel;  // its height in metres, for each unit of clip w
in vec3 center;
in float size;
in vec3 streak;
in float angle;
in vec4 color;
in vec3 style;  // shape, glow, additive
in vec2 fate;   // a number of its own; the share of its life gone
out vec2 spot;
out vec3 paint;
flat out vec4 form;  // shape, luck, share of life, a pixel in units of `spot`
flat out vec3 cover;  // its opacity; how much of that dims what is behind; whether it glows

const float SQUARE = 4.0;

void main() {
    spot = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 to_eye = eye.w > 0.0 ? normalize(eye.xyz - center) : eye.xyz;
    float depth = (clip * vec4(center, 1.0)).w;
    // One under two pixels wide would flicker, so it is drawn that wide and fainter.
    float width = max(size, 2.0 * pixel * depth), opacity = color.a * size / width;
    vec3 across = streak - to_eye * dot(streak, to_eye);
    vec2 run = vec2(dot(across, view_right), dot(across, view_up)), extent = vec2(width + length(run), width);
    bool streaked = dot(run, run) > 1e-10;
    vec2 along = streaked ? normalize(run) : vec2(cos(angle), sin(angle));
    float facing = style.x == SQUARE && TEXTURED == 0 && angle != 0.0 ? abs(cos(angle * 1.7)) : 1.0;  // paper tumbles
    extent.y *= 0.15 + 0.85 * facing;
    vec2 offset = mat2(along, -along.y, along.x) * (spot * extent * 0.5);
    vec3 outward = view_right * offset.x + view_up * offset.y, point = center - across * 0.5 + outward;
    gl_Position = clip * vec4(point, 1.0);
    // It takes the depth of the front of a ball of its size, so that the ground does not slice it.
    vec4 front = clip * vec4(point + to_eye * size * 0.5, 1.0);
    gl_Position.z = max(front.w > 0.0 ? front.z / front.w : -1.0, -0.9999) * gl_Position.w;
    if (eye.w > 0.0) opacity *= smoothstep(0.3, 1.2, depth / (size + 0.3));  // rather than fill the picture, then pop

    vec3 light = vec3(style.y * (0.6 + 0.4 * facing));
    if (style.y == 0.0) {
        // Smoke and spray scatter light, so they take it from above and from the sun as well as from the front.
        vec3 bulge = normalize(outward / max(length(outward), 1e-6) + to_eye * 0.6 + vec3(0.0, 0.5, 0.0));
        light = 0.5 * (diffuse_light(center, bulge) + diffuse_light(center, vec3(0.0, 1.0, 0.0)));
    }
    vec3 lit = color.rgb * light;
    paint = mix(fogged(lit, center), lit * clarity(center), style.z);
    form = vec4(style.x, fate, 2.0 * pixel * depth / extent.y);
    cover = vec3(opacity, 1.0 - style.z, style.y > 0.0);
}
#endif

#ifdef FRAGMENT
in vec2 spot;
in vec3 paint;
flat in vec4 form;
flat in vec3 cover;
out vec4 result;

#if TEXTURED
uniform sampler2D sheet;
uniform vec2 frames;

vec4 shape() {
    float frame = floor(min(form.z, 0.9999) * frames.x * frames.y), row = floor((frame + 0.5) / frames.x);
    vec2 margin = 0.5 * frames / vec2(textureSize(sheet, 0));  // so that the next frame does not bleed in
    vec2 within = clamp(spot * vec2(0.5, -0.5) + 0.5, margin, 1.0 - margin);
    return texture(sheet, (vec2(frame - row * frames.x, row) + within) / frames);
}
#else
// A smooth wave from 0 to 1, cheaper than a sine in software.
vec2 wave(vec2 x) {
    vec2 saw = abs(fract(x) * 2.0 - 1.0);
    return saw * saw * (3.0 - 2.0 * saw);
}

// In the order of `Shape` in talos/particles/spray.py.
vec4 shape() {
    float squared = dot(spot, spot), radius = sqrt(squared), inside = max(1.0 - squared, 0.0);
    vec2 side = abs(spot);
    if (form.x < 0.5) return vec4(inside * inside * inside / (1.0 + 5.0 * squared));
    if (form.x < 1.5) return vec4(clamp((1.0 - radius) / max(form.w, 0.15) + 0.3 * inside, 0.0, 1.0));
    if (form.x < 2.5) {
        vec2 broad = wave(spot * 0.6 + form.y * vec2(7.0, 13.0));
        vec2 fine = wave(mat2(0.9, 0.7, -0.7, 0.9) * spot + broad.yx * 0.35 + form.y * 29.0);
        float lumps = 0.3 * (broad.x + broad.y) + 0.2 * (fine.x + fine.y);
        float density = smoothstep(0.0, 0.85, inside * (0.5 + lumps) - 0.2 * (1.0 - lumps));
        // A flame is deep in colour where it is thin, and pale where it is thick.
        vec3 hue = paint / max(max(paint.r, paint.g), max(paint.b, 1e-6));
        vec3 heat = mix(hue * 0.8, min(inversesqrt(hue + 0.02), 2.5), smoothstep(0.35, 1.25, inside * (0.35 + lumps)));
        return vec4(density * mix(vec3(0.7 + 0.55 * lumps), heat, cover.z), density);
    }
    if (form.x < 3.5) {
        float rays = clamp((1.0 - sqrt(side.x) - sqrt(side.y)) * 3.0, 0.0, 1.0);
        return vec4(max(rays, 0.06 * inside * inside * inside * inside));
    }
    if (form.x < 4.5) return vec4(clamp((1.0 - max(side.x, side.y)) / form.w + 0.3, 0.0, 1.0));
    return vec4(1.0 - smoothstep(0.0, 0.15, abs(radius - 0.85)));
}
#endif

void main() {
    result = shape() * vec4(paint, cover.y) * cover.x;
}
#endif
