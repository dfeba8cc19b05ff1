// One mark of the UI: a rounded shape, less a rounded hole, filled with a colour, a glyph, an image or a gradient.
// render/ui/marks.py says what each input holds. Y runs down, and the target's first row is the top one.

const int FLAT = 0, GLYPH = 1, IMAGE = 2, LINEAR = 3, RADIAL = 4;

#ifdef VERTEX
uniform vec2 viewport;
in vec4 quad, matrix, place, shape, shape_rx, shape_ry, hole, hole_rx, hole_ry, color, detail;
in vec4 clip, mask_matrix, mask_place, mask_radii;
out vec4 spots;  // in the mark's own space, and in the mask's
out vec2 texel;
flat out vec4 v_shape, v_shape_rx, v_shape_ry, v_hole, v_hole_rx, v_hole_ry, v_color, v_detail, v_clip, v_mask_radii;
flat out vec4 v_how;  // kind, option, and the pixels to a unit of each space
flat out vec2 v_mask_half;

void main() {
    mat2 own = mat2(matrix), masked = mat2(mask_matrix);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    float area = abs(determinant(own));
    // A pixel more all round, for the smoothed edge.
    vec2 margin = int(place.z) == GLYPH ? vec2(0.0) : vec2(length(own[1]), length(own[0])) / area;
    vec2 spot = quad.xy + corner * quad.zw + (corner * 2.0 - 1.0) * margin, pixel = own * spot + place.xy;
    gl_Position = vec4(pixel / viewport * 2.0 - 1.0, 0.0, 1.0);
    spots = vec4(spot, masked * pixel + mask_place.xy);
    texel = detail.xy + (spot - quad.xy) / quad.zw * detail.zw;
    v_how = vec4(place.zw, sqrt(area), inversesqrt(max(abs(determinant(masked)), 1e-12)));
    v_shape = shape, v_shape_rx = shape_rx, v_shape_ry = shape_ry;
    v_hole = hole, v_hole_rx = hole_rx, v_hole_ry = hole_ry;
    v_color = color, v_detail = detail, v_clip = clip, v_mask_radii = mask_radii, v_mask_half = mask_place.zw;
}
#endif

#ifdef FRAGMENT
uniform sampler2D glyphs, ramps, image;
in vec4 spots;
in vec2 texel;
flat in vec4 v_shape, v_shape_rx, v_shape_ry, v_hole, v_hole_rx, v_hole_ry, v_color, v_detail, v_clip, v_mask_radii;
flat in vec4 v_how;
flat in vec2 v_mask_half;
out vec4 result;

// How far inside each side a point is: top, right, bottom, left.
vec4 depths(vec2 spot, vec4 rect) {
    return vec4(spot.y - rect.y, rect.xy + rect.zw - spot, spot.x - rect.x);
}

float least(vec4 four) {
    return min(min(four.x, four.y), min(four.z, four.w));
}

float inside(vec2 spot, vec4 rect, vec4 rx, vec4 ry) {
    vec4 sides = depths(spot, rect);
    rx = max(rx, 0.01), ry = max(ry, 0.01);
    vec4 x = max(1.0 - sides.wyyw / rx, 0.0), y = max(1.0 - sides.xxzz / ry, 0.0), reach = sqrt(x * x + y * y);
    vec4 arcs = (1.0 - reach) * reach * inversesqrt(x * x / (rx * rx) + y * y / (ry * ry) + 1e-20);
    return min(least(sides), least(mix(vec4(1e9), arcs, greaterThan(x * y, vec4(0.0)))));
}

// The normal distribution's integral, to within a hundredth.
float bell(float deviations) {
    float x = clamp(deviations, -4.0, 4.0);
    return 1.0 / (1.0 + exp(-x * (1.5976 + 0.070566 * x * x)));
}

float cover(vec4 rect, vec4 rx, vec4 ry, float blur) {
    float depth = inside(spots.xy, rect, rx, ry);
    if (blur > 0.0) return bell(depth / blur) - bell((depth - min(rect.z, rect.w)) / blur);
    return clamp(depth * v_how.z + 0.5, 0.0, 1.0);
}

// Whether the side of a border that this point is on is among the option's bits.
bool on_side() {
    vec4 widths = depths(v_hole.xy, v_shape);
    widths.yz -= v_hole.zw;
    vec4 shares = mix(vec4(1e9), depths(spots.xy, v_shape) / max(widths, 1e-4), greaterThan(widths, vec4(1e-3)));
    float nearest = least(shares);
    return (int(v_how.y) & (nearest == shares.x ? 1 : nearest == shares.y ? 2 : nearest == shares.z ? 4 : 8)) != 0;
}

void main() {
    int kind = int(v_how.x);
    float alpha = step(0.0, least(depths(gl_FragCoord.xy, v_clip)));
    if (v_mask_half.x > 0.0) {
        float depth = inside(spots.zw, vec4(-v_mask_half, 2.0 * v_mask_half), v_mask_radii, v_mask_radii);
        alpha *= clamp(depth * v_how.w + 0.5, 0.0, 1.0);
    }
    vec4 paint = v_color;
    if (kind == GLYPH) {
        // Rounded, so that where a glyph happens to lie in the atlas makes no difference to the picture.
        alpha *= textureLod(glyphs, floor(texel * 16.0 + 0.5) / 16.0 / vec2(textureSize(glyphs, 0)), 0.0).r;
    } else {
        vec2 blurs = kind == FLAT ? v_detail.xy : vec2(0.0);
        float shape = cover(v_shape, v_shape_rx, v_shape_ry, blurs.x), hole = 0.0;
        if (v_hole.z > 0.0 && v_hole.w > 0.0) hole = cover(v_hole, v_hole_rx, v_hole_ry, blurs.y);
        // Two sharp edges that coincide, as on a side with no border, must leave nothing between them.
        alpha *= blurs == vec2(0.0) ? max(shape - hole, 0.0) : shape * (1.0 - hole);
        if (kind == FLAT) {
            if (v_how.y > 0.0 && !on_side()) alpha = 0.0;
        } else if (kind == IMAGE) {
            vec2 inset = min(vec2(0.5), v_detail.zw * 0.5);  // or a neighbouring slice would bleed in
            vec2 at = clamp(texel, v_detail.xy + inset, v_detail.xy + v_detail.zw - inset);
            if (v_how.y < 0.0) at = floor(at) + 0.5;
            paint *= textureLod(image, at / vec2(textureSize(image, 0)), max(v_how.y, 0.0));
        } else {
            vec2 from = (spots.xy - v_detail.xy) * v_detail.zw, size = vec2(textureSize(ramps, 0));
            float along = clamp(kind == LINEAR ? from.x + from.y : length(from), 0.0, 1.0);
            paint *= textureLod(ramps, vec2(along, (v_how.y + 0.5) / size.y), 0.0);
        }
    }
    result = paint * alpha;
}
#endif
