// This passes a mesh's attributes on. Each surface's own shader says what its marks mean.
uniform mat4 view;
in vec3 point, normal, colour, bind, nail;
in vec4 marks;
in vec2 unshaded;  // These are the shares of the sky and of the lamp that reach the point.
out vec3 v_point, v_normal, v_colour, v_bind, v_nail;
out vec4 v_marks;
out vec2 v_unshaded;

void main() {
    v_point = point;
    v_normal = normal;
    v_colour = colour;
    v_bind = bind;
    v_nail = nail;
    v_marks = marks;
    v_unshaded = unshaded;
    gl_Position = view * vec4(point, 1);
}
