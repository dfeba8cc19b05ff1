// A line segment of a width in pixels, with round ends, as a quad that faces the screen.

#ifdef VERTEX
uniform mat4 clip;
uniform vec4 eye;  // a position, or with w = 0 the direction of the viewer
uniform vec2 viewport;
in vec3 start;
in vec3 end;
in vec4 color;
in vec2 style;  // width; whether it shows through the world
flat out vec4 paint;
flat out vec4 ends;  // in pixels
flat out float radius;

// A line that lies on a surface would flicker through it, so it comes a little way toward the eye: more, the wider it is.
vec4 project(vec3 point) {
    float share = min(0.003 + 6.0 * (radius + 0.5) / viewport.y, 0.05);
    float half_height = 1.0 / length(vec3(clip[0].y, clip[1].y, clip[2].y));
    return clip * vec4(point + (eye.w > 0.0 ? eye.xyz - point : eye.xyz * half_height) * share, 1.0);
}

// Cut the segment where `inside`, given at both ends, falls below zero.
bool trim(inout vec4 a, inout vec4 b, vec2 inside) {
    if (inside.x < 0.0 && inside.y < 0.0) return false;
    if (inside.x < 0.0) a = mix(a, b, inside.x / (inside.x - inside.y));
    else if (inside.y < 0.0) b = mix(b, a, inside.y / (inside.y - inside.x));
    return true;
}

void main() {
    radius = max(style.x * viewport.y / 720.0, 1.0) * 0.5;
    vec4 a = project(start), b = project(end);
    // The near plane first, then well outside the picture's sides, so that pixel positions stay precise.
    bool seen = trim(a, b, vec2(a.z + a.w, b.z + b.w));
    for (int side = 0; side < 4; side++) {
        float way = side < 2 ? 1.0 : -1.0;
        seen = seen && trim(a, b, 2.0 * vec2(a.w, b.w) + way * vec2(a[side & 1], b[side & 1]));
    }
    paint = vec4(color.rgb, 1.0) * color.a;
    ends = (vec4(a.xy / a.w, b.xy / b.w) * 0.5 + 0.5) * viewport.xyxy;
    vec2 run = ends.zw - ends.xy;
    vec2 along = dot(run, run) > 1e-8 ? normalize(run) : vec2(1.0, 0.0);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec2 pixel = (corner.x < 0.0 ? ends.xy : ends.zw) + mat2(along, -along.y, along.x) * corner * (radius + 1.0);
    float depth = style.y > 0.0 ? -1.0 : max(corner.x < 0.0 ? a.z / a.w : b.z / b.w, -1.0);
    gl_Position = seen ? vec4(pixel / viewport * 2.0 - 1.0, depth, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#endif

#ifdef FRAGMENT
flat in vec4 paint;
flat in vec4 ends;
flat in float radius;
out vec4 result;

void main() {
    vec2 run = ends.zw - ends.xy, here = gl_FragCoord.xy - ends.xy;
    float away = length(here - run * clamp(dot(here, run) / max(dot(run, run), 1e-8), 0.0, 1.0));
    float cover = clamp(radius + 0.5 - away, 0.0, 1.0);
    if (cover == 0.0) discard;
    result = paint * cover;
}
#endif
