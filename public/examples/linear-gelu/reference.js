const gelu = (v) => 0.5 * v * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (v + 0.044715 * v ** 3)));

export default function ({ x, w, bias, y, m, k, n }) {
  for (let row = 0; row < m; row++) {
    const sums = bias.slice();
    for (let i = 0; i < k; i++) {
      const left = x[row * k + i];
      for (let col = 0; col < n; col++) sums[col] += left * w[i * n + col];
    }
    y.set(sums.map(gelu), row * n);
  }
}
