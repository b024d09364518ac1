const DIFFUSION = [0.16, 0.08];
const saturate = (value) => Math.min(Math.max(value, 0), 1);

// Wavy rings of the second chemical, round the centre.
export function rings({ field, h, w, random }) {
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const angle = Math.atan2(y - h / 2, x - w / 2);
      const radius = Math.hypot(x - w / 2, y - h / 2) * (1 + 0.12 * Math.cos(7 * angle));
      const seeded = (radius + 20) % 27 < 4;
      field.set(seeded ? [0.45, 0.3 + 0.05 * random()] : [0.99, 0], 2 * (y * w + x));
    }
  }
}

export default function ({ field, next, image, h, w, supply, decay, px, py, pressed }) {
  const cell = (x, y, c) => field[2 * (((y + h) % h) * w + ((x + w) % w)) + c];
  const around = (x, y, c) => cell(x - 1, y, c) + cell(x + 1, y, c) + cell(x, y - 1, c) + cell(x, y + 1, c);
  const spread = (x, y, c) => DIFFUSION[c] * (around(x, y, c) - 4 * cell(x, y, c));
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const at = y * w + x;
      const u = cell(x, y, 0);
      const v = cell(x, y, 1);
      const eaten = u * v * v;
      const kept = pressed ? Math.min(((x - px * w) ** 2 + (y - py * h) ** 2) / 100, 1) : 1;
      next[2 * at] = saturate(u + spread(x, y, 0) + supply * (1 - u) - eaten);
      next[2 * at + 1] = kept * saturate(v + spread(x, y, 1) + eaten - (supply + decay) * v);
      const t = Math.min(3.2 * next[2 * at + 1], 1);
      image.set([0.02 + t ** 3, 0.03 + 0.85 * t ** 2, 0.1 + t * (1.5 - 1.1 * t), 1], 4 * at);
    }
  }
}
