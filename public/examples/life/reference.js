const ALIVE = 128;

export function soup({ cells, random }) {
  for (let i = 0; i < cells.length; i++) cells[i] = Math.floor(ALIVE * random()) + (random() < 0.3 ? ALIVE : 0);
}

function colour(cell) {
  const t = (cell % ALIVE) / 127;
  if (cell < ALIVE) return [0.02 + 0.75 * t ** 3, 0.02 + 0.12 * t ** 2, 0.07 + 0.45 * t, 1];
  const age = Math.min(4 * t, 1);
  return [1 - 0.8 * age, 0.95 - 0.05 * age, 0.75 + 0.05 * age, 1];
}

export default function ({ cells, next, image, h, w, fade, px, py, pressed }) {
  const live = (x, y) => Number(cells[((y + h) % h) * w + ((x + w) % w)] >= ALIVE);
  // The kernel multiplies in f32, and that decides the cell.
  const column = Math.trunc(Math.fround(px * w));
  const row = Math.trunc(Math.fround(py * h));
  for (let y = 0; y < h; y++) {
    for (let x = 0; x < w; x++) {
      let neighbours = -live(x, y);
      for (let dy = -1; dy <= 1; dy++) for (let dx = -1; dx <= 1; dx++) neighbours += live(x + dx, y + dy);
      const at = y * w + x;
      const sown = pressed && (x - column) ** 2 + (y - row) ** 2 < 16;
      const lives = sown || neighbours === 3 || (neighbours === 2 && live(x, y));
      if (lives) next[at] = live(x, y) ? Math.min(cells[at] + 1, 255) : ALIVE;
      else next[at] = live(x, y) ? ALIVE - 1 : Math.max(cells[at] - fade, 0);
      image.set(colour(next[at]), 4 * at);
    }
  }
}
