const ALIVE = 128u;

fn lives(was_alive: bool, neighbours: u32) -> bool {
  return neighbours == 3 || (was_alive && neighbours == 2);
}

fn colour(cell: u32) -> vec3f {
  let t = f32(cell % ALIVE) / 127;
  let living = mix(vec3f(1, 0.95, 0.75), vec3f(0.2, 0.9, 0.8), min(4 * t, 1));
  let fading = vec3f(0.02, 0.02, 0.07) + vec3f(0.75 * t * t * t, 0.12 * t * t, 0.45 * t);
  return select(fading, living, cell >= ALIVE);
}

fn advance(at: vec2u, cell: u32, neighbours: u32) {
  let reach = vec2i(at) - vec2i(vec2f(px, py) * vec2f(w, h));
  let sown = pressed && dot(reach, reach) < 16;
  let older = clamp(cell + 1, ALIVE, 255);
  let fainter = select(max(cell, fade) - fade, ALIVE - 1, cell >= ALIVE);
  let state = select(fainter, older, sown || lives(cell >= ALIVE, neighbours));
  next[at.y * w + at.x] = state;
  textureStore(image, at, vec4f(colour(state), 1));
}
