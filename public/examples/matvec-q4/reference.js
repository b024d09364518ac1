export default function ({ q, scales, x, y, rows, cols }) {
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < cols; i++) {
      const at = row * cols + i;
      const bits = (q[at >>> 3] >>> (4 * (i & 7))) & 15;
      y[row] += (bits - 8) * scales[at >>> 5] * x[i];
    }
  }
}
