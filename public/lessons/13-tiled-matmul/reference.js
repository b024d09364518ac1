export default function ({ a, b, out, rows, inner, cols }) {
  for (let r = 0; r < rows; r++) {
    for (let c = 0; c < cols; c++) {
      for (let i = 0; i < inner; i++) {
        out[r * cols + c] += a[r * inner + i] * b[i * cols + c];
      }
    }
  }
}
