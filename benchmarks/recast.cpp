// What benchmarks/nav_bake.py calls.
#include "recast.h"

// Bakes a mesh, and returns the area of its polygons as seen from above.
extern "C" double bake(const float* vertices, int vertex_count, const int* triangles, int triangle_count) {
    const Baked baked(vertices, vertex_count, triangles, triangle_count);
    const rcPolyMesh& mesh = *baked.polygons;
    double twice = 0;
    for (int polygon = 0; polygon < mesh.npolys; polygon++) {
        const unsigned short* corners = mesh.polys + polygon * mesh.nvp * 2;
        for (int k = 2; k < mesh.nvp && corners[k] != RC_MESH_NULL_IDX; k++) {
            const unsigned short *a = mesh.verts + 3 * corners[0], *b = mesh.verts + 3 * corners[k - 1],
                                 *c = mesh.verts + 3 * corners[k];
            twice += (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
        }
    }
    return twice / 2 * mesh.cs * mesh.cs;
}
