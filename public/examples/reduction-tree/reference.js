export default function ({ x, out, rows, width }) {
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < width; i++) out[row] += x[row * width + i];
  }
}
