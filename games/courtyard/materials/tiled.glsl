// Lays a picture over a box by its place in the world, so that one material suits boxes of every size.

uniform sampler2D pattern;
uniform float metres;  // between repeats

void fragment(inout Fragment f) {
    vec3 facing = abs(f.normal);
    vec2 at = facing.y > max(facing.x, facing.z) ? f.position.xz : facing.x > facing.z ? f.position.zy : f.position.xy;
    f.color.rgb *= texture(pattern, at * vec2(1.0, -1.0) / metres).rgb;
}
