// The skin's marks are how near a knuckle is, how far along the finger that is, and whether this is the sleeve.
// `v_nail` is the place from the nearest nail's middle, in halves of that nail. The picture is noise.
const vec3 NAIL = vec3(.34, .38, .62);

void main() {
    vec2 place = v_bind.xy + .6 * v_bind.zz;
    vec3 pore = texture(picture, place / 90).rgb - .5, blotch = texture(picture, place / 700).rgb - .5;
    vec3 from_nail = abs(vec3(v_nail.x, min(v_nail.y, 0), v_nail.z));
    float inside = (1 - dot(from_nail * from_nail, from_nail)) / 3, is_sleeve = v_marks.z;
    float nail = smoothstep(-.04, .08, inside), cuticle = max(0, 1 - 7 * abs(inside));
    float crease = v_marks.x * smoothstep(.3, 1, sin(v_marks.y * 2.6 + 5 * blotch.r));
    vec3 albedo = v_colour * (1 + .22 * blotch.r + vec3(.14, .12, 0) * blotch.g + (.2 + .5 * is_sleeve) * pore.b);
    albedo = mix(albedo * (1 - .35 * crease) * (1 - .25 * cuticle), mix(v_colour, NAIL, .65), nail);
    vec3 n = normalize(v_normal + .2 * pore * (1 - nail) + .1 * blotch);
    shade(albedo, n, mix(.27, .13, nail), 1 - is_sleeve, vec3(.15, .2, .4) * (1 - .6 * is_sleeve), 1, 1, 1);
}
