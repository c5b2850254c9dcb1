// Every surface's shader begins with this. Pictures hold sqrt(light / 2) in blue, green and red, times their cover.
uniform vec3 lamp, eye, lamp_colour, sky_colour;
uniform float lamp_size, lamp_power;
uniform vec2 size;
uniform bool is_moving;
uniform sampler2D picture;
in vec3 v_point, v_normal, v_colour, v_bind, v_nail;
in vec4 v_marks;
in vec2 v_unshaded;
layout(location = 0) out vec4 lit;
// What lies still is also drawn as it looks in the lamp's shadow. What moves is also drawn as a mask of the skin.
layout(location = 1) out vec4 second;

// Light reaches round a surface by `wrap`. Where `cover` exceeds `solid`, the surface only darkens what is behind it.
void shade(vec3 albedo, vec3 n, float roughness, float gloss, vec3 wrap, float solid, float cover, float is_skin) {
    vec3 to_lamp = lamp - v_point;
    float nearness = inversesqrt(dot(to_lamp, to_lamp));
    vec3 l = to_lamp * nearness, v = normalize(eye - v_point), h = normalize(l + v);
    float spread = roughness * roughness + lamp_size * lamp_size / 16, nh = max(dot(n, h), .01);
    float grazing = 1 - dot(v, h), squared = grazing * grazing, fresnel = .04 + .96 * squared * squared * grazing;
    float shine = gloss * fresnel / (8 * spread * max(dot(n, v), .3)) * exp((1 - 1 / (nh * nh)) / (2 * spread));
    vec3 direct = lamp_colour * lamp_power * nearness * nearness * mix(vec3(v_unshaded.y), vec3(1), .35 * wrap);
    direct *= albedo * max((dot(n, l) + wrap) / (1 + wrap), 0) + shine;
    vec3 sky = (sky_colour * (.68 + .32 * n.z) + lamp_colour * .14 * (1 - n.z)) * (albedo + .01 * gloss) * v_unshaded.x;
    vec2 off_centre = 2 * gl_FragCoord.xy - size;
    float exposure = (1 - .3 * dot(off_centre, off_centre) / dot(size, size)) / 2;
    lit = vec4(sqrt((sky + direct) * exposure) * solid, cover);
    second = is_moving ? vec4(vec3(is_skin), solid) : vec4(sqrt(sky * exposure) * solid, cover);
}

// This is close to a power of 2.2, and cheaper.
vec3 linear(vec3 colour) {
    return colour * colour * (.78 + .22 * colour);
}
