export default function ({ w, x, y, rows, cols }) {
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < cols; i++) y[row] += w[row * cols + i] * x[i];
  }
}
