const saturate = (value) => Math.min(Math.max(value, 0), 1);

function colour(key) {
  const sector = (key >> 8) / 51;
  const hue = [Math.abs(sector - 3) - 1, 2 - Math.abs(sector - 2), 2 - Math.abs(sector - 4)].map(saturate);
  const light = 1 - (key & 255) / 255;
  const white = 0.7 * light ** 3;
  return [...hue.map((channel) => channel * (0.15 + light) * (1 - white) + white), 1];
}

export default function ({ keys, next, image, h, w, period, tick }) {
  function rank(key, axis) {
    const turn = (Math.floor(tick / period) + axis) % 4;
    const byte = turn % 2 === 0 ? key >> 8 : key & 255;
    return turn < 2 ? byte : 255 - byte;
  }
  function order(i, j, axis) {
    if (rank(next[i], axis) > rank(next[j], axis)) [next[i], next[j]] = [next[j], next[i]];
  }
  next.set(keys);
  for (let y = 0; y < h; y++) for (let x = tick % 2; x + 1 < w; x += 2) order(y * w + x, y * w + x + 1, 0);
  for (let x = 0; x < w; x++) for (let y = tick % 2; y + 1 < h; y += 2) order(y * w + x, (y + 1) * w + x, 1);
  next.forEach((key, i) => image.set(colour(key), 4 * i));
}
