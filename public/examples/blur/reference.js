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
  // A box is a sum along each row, and then a sum of those down each column.
  [zeroed, edged, tiled, mirrored].forEach((image, k) => {
    const near = (c, d) => Array.from({ length: side }, (_, i) => MODES[k](c - radius + i, d)).filter((i) => i >= 0);
    const across = new Float64Array(h * w * 3);
    const columns = Array.from({ length: w }, (_, x) => near(x, w));
    for (let y = 0; y < h; y++) {
      for (let x = 0; x < w; x++) {
        for (const j of columns[x]) {
          for (let c = 0; c < 3; c++) across[(y * w + x) * 3 + c] += image[(y * w + j) * 3 + c];
        }
      }
    }
    for (let y = 0; y < h; y++) {
      const rows = near(y, h);
      for (let at = 0; at < w * 3; at++) {
        let sum = 0;
        for (const i of rows) sum += across[i * w * 3 + at];
        out[(k * h + y) * w * 3 + at] = sum / (side * side);
      }
    }
  });
}
