// Where each mode reads for the coordinate c, on an axis of d elements.
// -1 is nowhere, which gives 0.
const wrap = (c, d) => ((c % d) + d) % d;
const MODES = [
  (c, d) => (c >= 0 && c < d ? c : -1),
  (c, d) => Math.min(Math.max(c, 0), d - 1),
  wrap,
  (c, d) => {
    const turn = wrap(c, Math.max(1, 2 * d - 2));
    return turn < d ? turn : 2 * d - 2 - turn;
  },
];

export default function (args) {
  const { zeroed, edged, tiled, mirrored, out, h, w, radius } = args;
  const side = 2 * radius + 1;
  [zeroed, edged, tiled, mirrored].forEach((image, k) => {
    const near = (c, d) => Array.from({ length: side }, (_, i) => MODES[k](c - radius + i, d));
    for (let y = 0; y < h; y++) {
      const rows = near(y, h).filter((i) => i >= 0);
      for (let x = 0; x < w; x++) {
        const columns = near(x, w).filter((j) => j >= 0);
        for (let c = 0; c < 3; c++) {
          let sum = 0;
          for (const i of rows) {
            for (const j of columns) sum += image[(i * w + j) * 3 + c];
          }
          out[((k * h + y) * w + x) * 3 + c] = sum / (side * side);
        }
      }
    }
  });
}
