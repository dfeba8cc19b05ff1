/* The loop that a compiled system is held against. */
#include <stddef.h>

__attribute__((noinline)) static void move(float *restrict position, const float *restrict velocity, size_t count,
                                           float dt) {
    for (size_t i = 0; i < 3 * count; i++) position[i] += velocity[i] * dt;
}

/* Repeats here, so that the cost of calling from Python is not charged to C. */
void repeat(float *position, const float *velocity, size_t count, float dt, size_t times) {
    while (times--) move(position, velocity, count, dt);
}
