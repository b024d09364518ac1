const JETS = [
  { at: [0.15, 0.3], aim: [1, 0.2], ink: [1, 0.2, 0.45] },
  { at: [0.85, 0.4], aim: [-1, 0.1], ink: [0.1, 0.75, 1] },
  { at: [0.5, 0.85], aim: [0, -1], ink: [1, 0.75, 0.15] },
];
const bounded = (value) => Math.min(Math.max(value, -1), 1);
const mix = (from, to, share) => from.map((value, i) => value + (to[i] - value) * share);
const nearness = (dx, dy) => Math.max(1 - (dx * dx + dy * dy) / 36, 0);

function fill(texture, h, w, texel) {
  for (let y = 0; y < h; y++)
    for (let x = 0; x < w; x++) texture.set(texel((2 * Math.PI * x) / w, (2 * Math.PI * y) / h), 4 * (y * w + x));
}

// A grid of eddies that turn against each other, with the pressure that holds them together.
export function eddies({ flow, h, w }) {
  const { sin, cos } = Math;
  fill(flow, h, w, (x, y) => [
    0.5 * sin(2 * x) * cos(y),
    -0.56 * cos(2 * x) * sin(y),
    0.17 * (cos(4 * x) + cos(2 * y)),
    0,
  ]);
}

export function bands({ ink, h, w }) {
  const glow = (x, y, jet) => Math.max(Math.sin(2 * y + x + 2.1 * jet), 0) ** 4;
  const channel = (x, y, c) => JETS.reduce((sum, jet, i) => sum + 0.9 * jet.ink[c] * glow(x, y, i), 0.02);
  fill(ink, h, w, (x, y) => [channel(x, y, 0), channel(x, y, 1), channel(x, y, 2), 1]);
}

export default function ({ flow, ink, next_flow, next_ink, h, w, thrust, fade, t, px, py, pressed }) {
  const load = (texture, x, y, c) => texture[4 * (((y + 2 * h) % h) * w + ((x + 2 * w) % w)) + c];
  function sample(texture, x, y, c) {
    const left = Math.floor(x);
    const top = Math.floor(y);
    const row = (at) => (left + 1 - x) * load(texture, left, at, c) + (x - left) * load(texture, left + 1, at, c);
    return (top + 1 - y) * row(top) + (y - top) * row(top + 1);
  }
  const sway = 0.7 * (Math.abs(4 * (t / 8 - Math.floor(t / 8)) - 2) - 1);
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const near = (dx, dy, c) => load(flow, x + dx, y + dy, c);
      const upstream = (texture, c) => sample(texture, x - bounded(near(0, 0, 0)), y - bounded(near(0, 0, 1)), c);
      const divergence = near(1, 0, 0) - near(-1, 0, 0) + near(0, 1, 1) - near(0, -1, 1);
      const pressure = 0.249 * (near(-1, 0, 2) + near(1, 0, 2) + near(0, -1, 2) + near(0, 1, 2)) - 0.2 * divergence;
      const slope = [near(1, 0, 2) - near(-1, 0, 2), near(0, 1, 2) - near(0, -1, 2)];
      let vel = [0, 1].map((c) => upstream(flow, c) - 0.2 * slope[c]);
      let colour = [0, 1, 2].map((c) => (1 - fade) * upstream(ink, c));
      for (const jet of JETS) {
        const share = 0.3 * nearness(x - jet.at[0] * w, y - jet.at[1] * h);
        if (share === 0) continue;
        const [ax, ay] = jet.aim;
        vel = mix(vel, [thrust * (ax - sway * ay), thrust * (ay + sway * ax)], share);
        colour = mix(colour, jet.ink, share);
      }
      const stirred = pressed ? 0.4 * nearness(x - px * w, y - py * h) : 0;
      vel = mix(vel, [-0.3 * (y - py * h), 0.3 * (x - px * w)], stirred);
      next_flow.set([bounded(vel[0]), bounded(vel[1]), pressure, 0], 4 * (y * w + x));
      next_ink.set([...mix(colour, [1, 1, 1], stirred), 1], 4 * (y * w + x));
    }
  }
}
