const GRAVITY = -9.81;
const LAUNCH = [0, 8, 0];
const BOUNCE = 0.5;

export default function ({ ps, next, count, dt, lifetime }) {
  for (let i = 0; i < count; i++) {
    // A vec3f member has three numbers for each particle, with no padding.
    const at = 3 * i;
    if (ps.age[i] + 1 >= lifetime) {
      // Its position and age stay 0, as every output starts.
      next.vel.set(LAUNCH, at);
      continue;
    }
    const vel = ps.vel.slice(at, at + 3);
    if (ps.pos[at + 1] < 0) vel[1] = BOUNCE * Math.abs(vel[1]);
    vel[1] += dt * GRAVITY;
    for (let axis = 0; axis < 3; axis++) next.pos[at + axis] = ps.pos[at + axis] + dt * vel[axis];
    next.age[i] = ps.age[i] + 1;
    next.vel.set(vel, at);
  }
}
