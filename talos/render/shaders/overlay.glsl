// A picture with premultiplied alpha and its top row first, stretched over the viewport.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D picture;

void main() {
    pixel = texture(picture, vec2(uv.x, 1.0 - uv.y));
}
#endif
