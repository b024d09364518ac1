fn squared(z: vec2f) -> vec2f {
  return vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y);
}

// A point `m` of the unit circle gives `m / 2 - m * m / 4`
// on the Mandelbrot set's cardioid.
fn constant() -> vec2f {
  let slope = 1.2 + 3 * abs(2 * fract(t / 64 + 0.1) - 1);
  let along = vec2f(1 - slope * slope, 2 * slope);
  let m = (1 + margin) * along / (1 + slope * slope);
  return m / 2 - squared(m) / 4;
}

fn distance_to_set(start: vec2f) -> f32 {
  let c = constant();
  var z = start;
  // The squared lengths of `z` and of its derivative.
  var size = dot(z, z);
  var growth = 1.0;
  for (var i = 0u; i < iterations && size < 10000; i++) {
    growth = min(4 * size * growth, 1e30);
    z = squared(z) + c;
    size = dot(z, z);
  }
  return saturate(size / 4 - 1) * sqrt(size / (growth + 1e-12)) * log(max(size, 1)) / 2;
}

fn stop(index: u32) -> vec3f {
  return vec3f(palette[3 * index], palette[3 * index + 1], palette[3 * index + 2]);
}

fn shade(pixel: vec2u) -> vec4f {
  let away = distance_to_set(1.05 * (2 * vec2f(pixel) + 1 - vec2f(w, h)) / max(h, 0.5625 * w));
  let level = 7 * away / (away + 0.012);
  let below = min(u32(level), 6);
  return vec4f(mix(stop(below), stop(below + 1), level - f32(below)), 1);
}
