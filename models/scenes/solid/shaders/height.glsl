// The picture holds the height in millimetres of what casts each shadow, plus one. It is 0 where there is none.
in float height;
out vec4 result;

void main() {
    result = vec4((max(height, 0) + 1) / 255);
}
