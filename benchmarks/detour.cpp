// What benchmarks/nav.py calls: Detour's routes over Recast's bake.
#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <algorithm>

#include "recast.h"

namespace {
const int MOST_NODES = 2048, MOST_CORNERS = 256;
dtNavMesh navmesh;
dtNavMeshQuery query;
}  // namespace

// Bakes the level that later routes are on. The library is loaded anew for each level.
extern "C" bool enter(const float* vertices, int vertex_count, const int* triangles, int triangle_count) {
    const Baked baked(vertices, vertex_count, triangles, triangle_count);
    const rcPolyMesh& mesh = *baked.polygons;
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams p{};
    p.verts = mesh.verts, p.vertCount = mesh.nverts, p.polys = mesh.polys, p.polyCount = mesh.npolys, p.nvp = mesh.nvp;
    p.polyAreas = mesh.areas, p.polyFlags = mesh.flags, p.detailMeshes = baked.detail->meshes;
    p.detailVerts = baked.detail->verts, p.detailVertsCount = baked.detail->nverts;
    p.detailTris = baked.detail->tris, p.detailTriCount = baked.detail->ntris;
    p.walkableHeight = 2, p.walkableRadius = 0.6f, p.walkableClimb = 0.9f;
    p.cs = mesh.cs, p.ch = mesh.ch, p.buildBvTree = true;
    dtVcopy(p.bmin, mesh.bmin);
    dtVcopy(p.bmax, mesh.bmax);
    unsigned char* data;
    int size;
    return dtCreateNavMeshData(&p, &data, &size) && dtStatusSucceed(navmesh.init(data, size, DT_TILE_FREE_DATA)) &&
           dtStatusSucceed(query.init(&navmesh, MOST_NODES));
}

// Finds each route, and writes its length, or -1 if it is not complete.
extern "C" void routes(const float* starts, const float* goals, int count, double* lengths) {
    const float extents[] = {2, 4, 2};
    const dtQueryFilter filter;
    dtPolyRef corridor[MOST_CORNERS], first, last;
    float start[3], goal[3], corners[3 * MOST_CORNERS];
    for (int row = 0; row < count; row++) {
        int polygons = 0, turns = 0;
        lengths[row] = -1;
        query.findNearestPoly(starts + 3 * row, extents, &filter, &first, start);
        query.findNearestPoly(goals + 3 * row, extents, &filter, &last, goal);
        if (!first || !last) continue;
        query.findPath(first, last, start, goal, &filter, corridor, &polygons, MOST_CORNERS);
        query.findStraightPath(start, goal, corridor, polygons, corners, nullptr, nullptr, &turns, MOST_CORNERS);
        double length = 0;
        for (int k = 1; k < turns; k++) length += dtVdist(corners + 3 * k - 3, corners + 3 * k);
        if (polygons && corridor[polygons - 1] == last) lengths[row] = length;
    }
}
