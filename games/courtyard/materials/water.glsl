// Ripples that spread from the fountain's spout.

uniform vec2 spout;  // x and z

void fragment(inout Fragment f) {
    vec2 away = f.position.xz - spout;
    float reach = length(away) + 1e-3;
    float wave = sin(reach * 11.0 - time * 4.0 + sin(away.x * 4.0 + time) + sin(away.y * 5.0 - time));
    f.normal = normalize(f.normal + vec3(away.x, 0.0, away.y) * (0.09 * wave / reach));
    f.color.rgb += 0.2 * smoothstep(0.6, 1.0, wave) / (1.0 + reach * reach);
}
