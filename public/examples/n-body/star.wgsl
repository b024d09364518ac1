struct Star {
  pos: vec2f,
  vel: vec2f,
}

// It is added to each squared distance, so that a close pass flings nothing away.
const SOFTENING = 0.01;

// That of a unit mass at `offset`.
fn pull(offset: vec2f) -> vec2f {
  let inverse = inverseSqrt(dot(offset, offset) + SOFTENING);
  return offset * (inverse * inverse * inverse);
}

// `mutual` is the sum of the stars' pulls.
fn advance(i: u32, mutual: vec2f) {
  let star = stars[i];
  let pointer = vec2f(2 * px - 1, 1 - 2 * py);
  let cores = pull(-star.pos) + select(0.0, 0.5, pressed) * pull(pointer - star.pos);
  let vel = star.vel + dt * (cores + gravity / count * mutual);
  next[i] = Star(star.pos + dt * vel, vel);
}
