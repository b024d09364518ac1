// From the set itself to far away.
const EMBERS = [
  [0.98, 0.96, 0.85],
  [0.99, 0.75, 0.3],
  [0.95, 0.42, 0.2],
  [0.75, 0.18, 0.38],
  [0.42, 0.12, 0.5],
  [0.17, 0.1, 0.42],
  [0.06, 0.06, 0.22],
  [0.01, 0.01, 0.05],
];

export function embers({ palette }) {
  palette.set(EMBERS.flat());
}

function distanceToSet(x, y, cx, cy, iterations) {
  let size = x * x + y * y;
  let growth = 1;
  for (let i = 0; i < iterations && size < 10000; i++) {
    growth = Math.min(4 * size * growth, 1e30);
    const real = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = real;
    size = x * x + y * y;
  }
  if (size <= 4) return 0;
  return (Math.min(size / 4 - 1, 1) * Math.sqrt(size / (growth + 1e-12)) * Math.log(size)) / 2;
}

export default function ({ palette, image, h, w, margin, iterations, t }) {
  const phase = t / 64 + 0.1;
  const angle = 2 * Math.atan(1.2 + 3 * Math.abs(2 * (phase - Math.floor(phase)) - 1));
  const radius = 1 + margin;
  const cx = (radius * Math.cos(angle)) / 2 - (radius ** 2 * Math.cos(2 * angle)) / 4;
  const cy = (radius * Math.sin(angle)) / 2 - (radius ** 2 * Math.sin(2 * angle)) / 4;
  const scale = 1.05 / Math.max(h, 0.5625 * w);
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      const away = distanceToSet(scale * (2 * x + 1 - w), scale * (2 * y + 1 - h), cx, cy, iterations);
      const level = (7 * away) / (away + 0.012);
      const below = Math.min(Math.floor(level), 6);
      const channel = (c) =>
        (below + 1 - level) * palette[3 * below + c] + (level - below) * palette[3 * below + 3 + c];
      image.set([channel(0), channel(1), channel(2), 1], 4 * (y * w + x));
    }
  }
}
