// A thing has a colour at each point, times a picture that its bind coordinates address.
uniform float roughness, gloss;

void main() {
    vec3 albedo = v_colour * linear(texture(picture, v_bind.xy).rgb);
    shade(albedo, normalize(v_normal), roughness, gloss, vec3(0), 1, 1, 0);
}
