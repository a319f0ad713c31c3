// Scene, Sphere, Material, Finish, SAMPLES, BOUNCES and SKY all come from main.cpp.

#include "sampling.cl"

float distanceTo(Sphere sphere, float3 from, float3 direction) {
  const float3 offset = sphere.center - from;
  const float along = dot(offset, direction);
  const float square = along * along - dot(offset, offset) + sphere.radius * sphere.radius;
  return along > 0 && square > 0 ? along - sqrt(square) : INFINITY;
}

float3 radiance(global const Sphere* spheres, uint count, float3 from, float3 direction,
                uint* state) {
  float3 carried = 1;
  for (int bounce = 0; bounce < BOUNCES; ++bounce) {
    float nearest = INFINITY;
    uint hit = count;
    for (uint i = 0; i < count; ++i) {
      const float away = distanceTo(spheres[i], from, direction);
      if (away < nearest) nearest = away, hit = i;
    }
    if (hit == count) return carried * SKY;

    global const Material* material = &spheres[hit].material;
    carried *= vload3(0, material->albedo);
    from += nearest * direction;
    const float3 normal = normalize(from - spheres[hit].center);
    switch (material->finish) {
      case Finish_lamp: return carried;
      case Finish_mirror: direction -= 2 * dot(direction, normal) * normal; break;
      case Finish_matte: direction = scattered(normal, state); break;
    }
  }
  return 0;
}

kernel void render(Scene scene, global const Sphere* spheres, write_only image2d_t picture) {
  const int2 pixel = (int2)(get_global_id(0), get_global_id(1)), size = get_image_dim(picture);
  uint state = (pixel.y * size.x + pixel.x) * 2654435761u;
  float3 sum = 0;
  for (int i = 0; i < SAMPLES; ++i) {
    const float x = pixel.x + uniformNumber(&state) - size.x / 2;
    const float y = pixel.y + uniformNumber(&state) - size.y / 2;
    sum += radiance(spheres, scene.sphere_count, scene.eye, normalize((float3)(x, -y, -size.y)),
                    &state);
  }
  write_imagef(picture, pixel, (float4)(sum / SAMPLES, 1));
}
