// Matrices of months with a mask for summer, the mean as a dot with twelfths, and a table of classes; 64x1 groups.
#version 430
layout(local_size_x = 64, local_size_y = 1) in;
layout(rgba32f) uniform readonly image2D warmth_1;
layout(rgba32f) uniform readonly image2D warmth_2;
layout(rgba32f) uniform readonly image2D warmth_3;
layout(rgba32f) uniform readonly image2D rain_1;
layout(rgba32f) uniform readonly image2D rain_2;
layout(rgba32f) uniform readonly image2D rain_3;
layout(r32i) uniform writeonly iimage2D koppen;

float least(mat3x4 m) {
    vec4 v = min(min(m[0], m[1]), m[2]);
    return min(min(v.x, v.y), min(v.z, v.w));
}

float total(mat3x4 m) {
    return dot(m * vec3(1.0), vec4(1.0));
}

void main() {
    ivec2 c = ivec2(gl_GlobalInvocationID.xy), size = imageSize(koppen);
    if (any(greaterThanEqual(c, size))) return;
    vec4 t1 = imageLoad(warmth_1, c), t2 = imageLoad(warmth_2, c), t3 = imageLoad(warmth_3, c);
    vec4 p1 = imageLoad(rain_1, c), p2 = imageLoad(rain_2, c), p3 = imageLoad(rain_3, c);
    mat3x4 t = mat3x4(t1, t2, t3), p = mat3x4(p1, p2, p3), summer = mat3x4(0, 0, 0, 1, 1, 1, 1, 1, 1, 0, 0, 0);
    if (total(matrixCompMult(t, summer - 0.5)) < 0.0) summer = 1.0 - summer;
    mat3x4 ps = matrixCompMult(p, summer), pw = p - ps;
    float year = total(p), mean = dot(t1 + t2 + t3, vec4(1.0 / 12.0)), hot = -least(-t), cold = least(t), dry = least(p);
    float limit = 2.0 * (mean + (total(pw) >= 0.7 * year ? 0.0 : total(pw) <= 0.3 * year ? 14.0 : 7.0));
    float ds = least(ps + 1e6 * (1.0 - summer)), dw = least(pw + 1e6 * summer);
    int which = int(ds < 40.0 && ds < -least(-pw) / 3.0) + 2 * int(dw < -least(-ps) / 10.0);
    int second = int[](2, 0, 1, int(total(ps) > total(pw)))[which];
    float warm = total(mat3x4(greaterThan(t1, vec4(10.0)), greaterThan(t2, vec4(10.0)), greaterThan(t3, vec4(10.0))));
    int third = int(hot < 22.0) * (1 + int(warm < 4.0) * (1 + int(cold < -38.0)));
    int classes[5] = int[](
        3 + 2 * int(year / 5.0 >= limit) + int(mean < 18.0), 29 - int(hot > 0.0),
        dry >= 60.0 ? 0 : 2 - int(dry >= (2500.0 - year) / 25.0), 7 + 3 * second + third, 16 + 4 * second + third
    );
    int holds = int(year / 10.0 < limit) | int(hot <= 10.0) << 1 | int(cold >= 18.0) << 2 | int(cold > 0.0) << 3 | 16;
    imageStore(koppen, c, ivec4(classes[findLSB(holds)]));
}
