// Depth as the sun sees it.

#ifdef VERTEX
#include "instance.glsl"
uniform mat4 sun_clip;

void main() {
    gl_Position = sun_clip * vec4(world_vertex(), 1.0);
}
#endif

#ifdef FRAGMENT
void main() {}
#endif
