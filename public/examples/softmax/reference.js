export default function ({ x, y, rows, cols }) {
  for (let start = 0; start < rows * cols; start += cols) {
    const row = x.subarray(start, start + cols);
    const top = row.reduce((most, value) => Math.max(most, value));
    const weights = row.map((value) => Math.exp(value - top));
    const sum = weights.reduce((total, weight) => total + weight);
    for (let i = 0; i < cols; i++) y[start + i] = weights[i] / sum;
  }
}
