// Recast's bake of one mesh with the settings of its demo, as the yardstick for Talos's.
#pragma once

#include <recastnavigation/Recast.h>

#include <vector>

struct Baked {
    rcPolyMesh* polygons = rcAllocPolyMesh();
    rcPolyMeshDetail* detail = rcAllocPolyMeshDetail();
    rcConfig config{};

    Baked(const float* vertices, int vertex_count, const int* triangles, int triangle_count) {
        rcContext context(false);
        rcConfig& c = config;
        c.cs = 0.3f, c.ch = 0.2f, c.walkableHeight = 10, c.walkableClimb = 4, c.walkableRadius = 2;
        rcCalcBounds(vertices, vertex_count, c.bmin, c.bmax);
        rcCalcGridSize(c.bmin, c.bmax, c.cs, &c.width, &c.height);

        rcHeightfield* spans = rcAllocHeightfield();
        std::vector<unsigned char> areas(triangle_count);
        rcCreateHeightfield(&context, *spans, c.width, c.height, c.bmin, c.bmax, c.cs, c.ch);
        rcMarkWalkableTriangles(&context, 45, vertices, vertex_count, triangles, triangle_count, areas.data());
        rcRasterizeTriangles(
            &context, vertices, vertex_count, triangles, areas.data(), triangle_count, *spans, c.walkableClimb);
        rcFilterLowHangingWalkableObstacles(&context, c.walkableClimb, *spans);
        rcFilterLedgeSpans(&context, c.walkableHeight, c.walkableClimb, *spans);
        rcFilterWalkableLowHeightSpans(&context, c.walkableHeight, *spans);

        rcCompactHeightfield* floors = rcAllocCompactHeightfield();
        rcBuildCompactHeightfield(&context, c.walkableHeight, c.walkableClimb, *spans, *floors);
        rcErodeWalkableArea(&context, c.walkableRadius, *floors);
        rcBuildDistanceField(&context, *floors);
        rcBuildRegions(&context, *floors, 0, 8 * 8, 20 * 20);

        rcContourSet* contours = rcAllocContourSet();
        rcBuildContours(&context, *floors, 1.3f, 40, *contours);
        rcBuildPolyMesh(&context, *contours, 6, *polygons);
        rcBuildPolyMeshDetail(&context, *polygons, *floors, 6 * c.cs, c.ch, *detail);
        rcFreeHeightField(spans);
        rcFreeCompactHeightfield(floors);
        rcFreeContourSet(contours);
    }

    Baked(const Baked&) = delete;

    ~Baked() {
        rcFreePolyMesh(polygons);
        rcFreePolyMeshDetail(detail);
    }
};
