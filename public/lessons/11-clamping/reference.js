const clamp = (i, size) => Math.min(Math.max(i, 0), size - 1);

export default function ({ x, out, rows, cols }) {
  for (let i = 0; i < rows * cols; i++) {
    const [row, col] = [Math.floor(i / cols), i % cols];
    for (let r = row - 1; r <= row + 1; r++) {
      for (let c = col - 1; c <= col + 1; c++) {
        out[i] += x[clamp(r, rows) * cols + clamp(c, cols)] / 9;
      }
    }
  }
}
