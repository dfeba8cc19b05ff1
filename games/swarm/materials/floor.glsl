// The arena's floor: hexagons, which show the ship's speed. Being worked out, they suit an arena of any size.

const float ACROSS = 5.0;  // metres
const vec2 REPEAT = vec2(1.0, 1.7320508);

void fragment(inout Fragment f) {
    vec2 at = f.position.xz / ACROSS;
    vec2 one = mod(at, REPEAT) - 0.5 * REPEAT, other = mod(at - 0.5 * REPEAT, REPEAT) - 0.5 * REPEAT;
    vec2 inside = dot(one, one) < dot(other, other) ? one : other;
    float edge = 0.5 - max(abs(inside.x), dot(abs(inside), 0.5 * REPEAT));
    float line = 1.0 - smoothstep(0.0, 0.008 + fwidth(at.y), edge);
    float pulse = smoothstep(0.6, 1.0, sin(length(at - inside) * 0.9 - time * 1.5));
    f.color.rgb *= 0.7 + 1.6 * (0.5 - edge) * (0.5 + pulse);
    f.color.rgb += vec3(0.008, 0.045, 0.13) * line * (1.0 + pulse);
}
