// A card's marks are the gap under its rim, how much it lies on something, and which way the lamp throws its shadow.
uniform vec2 half_size;
uniform float roughness;
uniform int row_samples;
const float CORNER = 3.3;
const vec3 RIM = vec3(.47, .52, .55);

// This returns how many millimetres a point lies outside the card.
float outside(vec2 point) {
    vec2 q = abs(point) - half_size + CORNER;
    return length(max(q, 0)) + min(max(q.x, q.y), 0) - CORNER;
}

void main() {
    float beyond = outside(v_bind.xy), gap = v_marks.x, soft = .3 + gap * lamp_size;
    float solid = clamp(.5 - beyond / length(vec2(dFdx(beyond), dFdy(beyond)) + 1e-5), 0, 1);
    float shadow = .16 * exp(-max(beyond, 0) / (.25 + .5 * gap));
    shadow += .24 * (1 - smoothstep(-soft, soft, outside(v_bind.xy - v_marks.zw * gap)));
    vec2 on_face = .5 + v_bind.xy / half_size * vec2(.495, -.496), down = dFdy(on_face);
    vec3 face = vec3(0);
    for (int i = 0; i < row_samples; i++) face += texture(picture, on_face + down * ((i + .5) / row_samples - .5)).rgb;
    vec3 ink = .88 * linear(face / row_samples) + .012;
    float cover = mix(shadow * v_marks.y * (1 - smoothstep(2.5, 4, beyond)), 1, solid);
    shade(mix(ink, RIM, smoothstep(-.6, 0, beyond)), normalize(v_normal), roughness, 1, vec3(0), solid, cover, 0);
}
