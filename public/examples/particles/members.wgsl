@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let i = id.x;
  if (i >= count) {
    return;
  }
  let pos = ps[i].pos;
  let age = ps[i].age + 1;
  var vel = ps[i].vel;
  vel.y = select(vel.y, BOUNCE * abs(vel.y), pos.y < 0);
  vel += dt * GRAVITY;

  let reborn = age >= lifetime;
  next[i].pos = select(pos + dt * vel, vec3f(0), reborn);
  next[i].age = select(age, 0, reborn);
  next[i].vel = select(vel, LAUNCH, reborn);
}
