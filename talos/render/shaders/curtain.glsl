// Black over the whole picture, with premultiplied alpha, for a fade between scenes.

#include "screen.glsl"

#ifdef FRAGMENT
uniform float darkness;

void main() {
    pixel = vec4(0.0, 0.0, 0.0, darkness);
}
#endif
