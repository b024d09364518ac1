@group(0) @binding(0) var flow: texture_2d<f32>;
@group(0) @binding(1) var ink: texture_2d<f32>;
@group(0) @binding(2) var next_flow: texture_storage_2d<rgba16float, write>;
@group(0) @binding(3) var next_ink: texture_storage_2d<rgba16float, write>;

const SIZE = vec2i(w, h);
const JETS = array(vec2f(0.15, 0.3), vec2f(0.85, 0.4), vec2f(0.5, 0.85));
const AIMS = array(vec2f(1, 0.2), vec2f(-1, 0.1), vec2f(0, -1));
const INKS = array(vec3f(1, 0.2, 0.45), vec3f(0.1, 0.75, 1), vec3f(1, 0.75, 0.15));

// `at` may lie up to one picture outside.
fn wrapped(at: vec2i) -> vec2i {
  return at + select(vec2i(0), SIZE, at < vec2i(0)) - select(vec2i(0), SIZE, at >= SIZE);
}

// From 1 at the centre of a jet to 0 at its rim.
fn nearness(offset: vec2f) -> f32 {
  return max(1 - dot(offset, offset) / 36, 0);
}

// In texels a step. It is at most 1, which keeps the step stable.
fn velocity(at: vec2i) -> vec2f {
  return clamp(textureLoad(flow, at, 0).xy, vec2f(-1), vec2f(1));
}

// `carried` and `dyed` are the velocity and the ink from upstream.
fn advance(at: vec2i, carried: vec2f, dyed: vec3f) {
  let left = textureLoad(flow, wrapped(at - vec2i(1, 0)), 0);
  let right = textureLoad(flow, wrapped(at + vec2i(1, 0)), 0);
  let above = textureLoad(flow, wrapped(at - vec2i(0, 1)), 0);
  let below = textureLoad(flow, wrapped(at + vec2i(0, 1)), 0);
  let divergence = right.x - left.x + below.y - above.y;
  let pressure = 0.249 * (left.z + right.z + above.z + below.z) - 0.2 * divergence;
  var vel = carried - 0.2 * vec2f(right.z - left.z, below.z - above.z);
  var colour = (1 - fade) * dyed;

  // The jets swing from side to side, every eight seconds.
  let sway = abs(4 * fract(t / 8) - 2) - 1;
  @unroll for (var jet = 0; jet < 3; jet++) {
    let share = 0.3 * nearness(vec2f(at) - JETS[jet] * vec2f(SIZE));
    vel = mix(vel, thrust * (AIMS[jet] + 0.7 * sway * vec2f(-AIMS[jet].y, AIMS[jet].x)), share);
    colour = mix(colour, INKS[jet], share);
  }
  let reach = vec2f(at) - vec2f(px, py) * vec2f(SIZE);
  let stirred = select(0.0, 0.4, pressed) * nearness(reach);
  vel = mix(vel, 0.3 * vec2f(-reach.y, reach.x), stirred);

  textureStore(next_flow, at, vec4f(clamp(vel, vec2f(-1), vec2f(1)), pressure, 0));
  textureStore(next_ink, at, vec4f(mix(colour, vec3f(1), stirred), 1));
}
