export default function ({ x, gamma, beta, y, rows, cols, eps }) {
  for (let start = 0; start < rows * cols; start += cols) {
    const row = x.subarray(start, start + cols);
    const mean = row.reduce((sum, value) => sum + value) / cols;
    const squares = row.reduce((sum, value) => sum + (value - mean) ** 2, 0);
    const scale = 1 / Math.sqrt(squares / cols + eps);
    for (let i = 0; i < cols; i++) {
      y[start + i] = (row[i] - mean) * scale * gamma[i] + beta[i];
    }
  }
}
