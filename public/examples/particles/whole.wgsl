fn advanced(p: Particle) -> Particle {
  if (p.age + 1 >= lifetime) {
    return Particle(vec3f(0), 0, LAUNCH);
  }
  var vel = p.vel;
  if (p.pos.y < 0) {
    vel.y = BOUNCE * abs(vel.y);
  }
  vel += dt * GRAVITY;
  return Particle(p.pos + dt * vel, p.age + 1, vel);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < count) {
    next[id.x] = advanced(ps[id.x]);
  }
}
