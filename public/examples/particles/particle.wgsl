struct Particle {
  pos: vec3f,
  // A vec3f takes 12 bytes of its 16, so a scalar fits in behind it.
  age: u32,
  vel: vec3f,
}

const GRAVITY = vec3f(0, -9.81, 0);
const LAUNCH = vec3f(0, 8, 0);
// The share of its speed that a particle keeps in a bounce.
const BOUNCE = 0.5;
