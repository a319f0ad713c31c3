typedef struct {
  float3 position;
  float mass;
} Particle;

kernel void fall(global Particle* particles) { particles[get_global_id(0)].position.z -= 1; }
