struct Particle {
  float position[3];
  float mass;
};
