// A mesh is thrown onto the table from a source of light. Where it overlaps itself, the lowest surface wins.
uniform mat4 view;
uniform vec3 source;
in vec3 point;
out float height;

void main() {
    vec4 thrown = view * vec4(source.z * point.xy - point.z * source.xy, 0, source.z - point.z) / source.z;
    height = point.z;
    gl_Position = vec4(thrown.xy, point.z / 1000 * thrown.w, thrown.w);
}
