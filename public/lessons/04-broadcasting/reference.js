export default function ({ x, gain, bias, out, rows, cols }) {
  for (let r = 0; r < rows; r++) {
    for (let c = 0; c < cols; c++) {
      out[r * cols + c] = x[r * cols + c] * gain[r] + bias[c];
    }
  }
}
