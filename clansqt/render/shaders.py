"""GLSL for lines and markers. Places are worked out in device pixels, and colours are premultiplied."""

_VERSION = "#version 330 core\n"

_PLACING = """
layout(location = 0) in vec3 position;
uniform vec4 across, down;  // pixels from position
uniform vec2 viewport;
vec4 place() {
    vec4 point = vec4(position, 1.0);
    return vec4(2.0 * vec2(dot(across, point), dot(down, point)) / viewport - 1.0, 0.0, 1.0);
}
"""

_LINE_VERTEX = _VERSION + _PLACING + "void main() { gl_Position = place(); }"

HAIRLINES = {
    "vertex": _LINE_VERTEX,
    "fragment": _VERSION + "uniform vec4 colour; out vec4 result; void main() { result = colour; }",
}

# Multisampling is slow in software and core profiles have no wide lines, so each line becomes a band.
BANDS = {
    "vertex": _LINE_VERTEX,
    "geometry": _VERSION
    + """
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
uniform vec2 viewport;
uniform float half_width, overhang;
out float aside;
void main() {
    vec2 run = (gl_in[1].gl_Position.xy - gl_in[0].gl_Position.xy) * viewport;
    if (run == vec2(0.0)) return;
    run = normalize(run);
    for (int corner = 0; corner < 4; corner++) {
        float side = (corner % 2 == 0 ? -1.0 : 1.0) * (half_width + 0.5);
        vec2 shift = side * vec2(-run.y, run.x) + (corner < 2 ? -overhang : overhang) * run;
        aside = side;
        gl_Position = (corner < 2 ? gl_in[0].gl_Position : gl_in[1].gl_Position)
            + vec4(2.0 * shift / viewport, 0.0, 0.0);
        EmitVertex();
    }
}
""",
    "fragment": _VERSION
    + """
uniform vec4 colour;
uniform float half_width, sharpness;
in float aside;
out vec4 result;
void main() { result = colour * clamp((half_width - abs(aside)) * sharpness + 0.5, 0.0, 1.0); }
""",
}

_MARKER_VERTEX = """
layout(location = 1) in vec4 fill_in;
layout(location = 2) in vec4 rim_in;
layout(location = 3) in float size;
layout(location = 4) in float shape;
uniform float density, half_rim, reach;
flat out vec4 fill, rim;
flat out vec3 form;  // radius, width of the sprite, shape
void main() {
    float radius = 0.5 * size * density;
    float width = 2.0 * (radius * (shape == 0.0 ? 1.0 : reach) + half_rim) + 1.0;
    gl_Position = size > 0.0 ? place() : vec4(2.0, 2.0, 2.0, 1.0);
    gl_PointSize = width;
    form = vec3(radius, width, shape);
    fill = vec4(fill_in.rgb * fill_in.a, fill_in.a);
    rim = vec4(rim_in.rgb * rim_in.a, rim_in.a);
}
"""

_MARKER_FRAGMENT = """
uniform sampler2DArray outlines;
uniform float half_rim, sharpness, field_reach;
flat in vec4 fill, rim;
flat in vec3 form;
out vec4 result;
float within(float beyond) { return clamp(0.5 - beyond * sharpness, 0.0, 1.0); }
void main() {
    vec2 offset = vec2(gl_PointCoord.x - 0.5, 0.5 - gl_PointCoord.y) * form.y;
    float beyond = length(offset) - form.x;
#ifdef SHAPED
    vec2 spot = offset / (form.x * field_reach);
    vec2 inside = clamp(spot, -1.0, 1.0);
    float field = textureLod(outlines, vec3(0.5 * inside + 0.5, form.z), 0.0).r;
    if (form.z > 0.0) beyond = form.x * (field + field_reach * length(spot - inside));
#endif
    vec4 stroke = rim * (within(beyond - half_rim) - within(beyond + half_rim));
    result = stroke + fill * within(beyond) * (1.0 - stroke.a);
}
"""

DISCS = {"vertex": _VERSION + _PLACING + _MARKER_VERTEX, "fragment": _VERSION + _MARKER_FRAGMENT}
SHAPED = {**DISCS, "fragment": _VERSION + "#define SHAPED\n" + _MARKER_FRAGMENT}
