@group(0) @binding(0) var<storage> field: array<vec2f>;
@group(0) @binding(1) var<storage, read_write> next: array<vec2f>;

const DIFFUSION = vec2f(0.16, 0.08);

// `around` is the sum of the four neighbours.
fn react(at: vec2u, here: vec2f, around: vec2f) {
  let eaten = here.x * here.y * here.y;
  let change = vec2f(supply * (1 - here.x) - eaten, eaten - (supply + decay) * here.y);
  var mixed = saturate(here + DIFFUSION * (around - 4 * here) + change);

  let reach = vec2f(at) - vec2f(px, py) * vec2f(w, h);
  mixed.y *= select(1, min(dot(reach, reach) / 100, 1), pressed);
  next[at.y * w + at.x] = mixed;

  let t = min(3.2 * mixed.y, 1);
  textureStore(image, at, vec4f(0.02 + t * t * t, 0.03 + 0.85 * t * t, 0.1 + t * (1.5 - 1.1 * t), 1));
}
