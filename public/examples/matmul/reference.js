export default function ({ a, b, c, m, k, n }) {
  for (let row = 0; row < m; row++) {
    for (let i = 0; i < k; i++) {
      const left = a[row * k + i];
      for (let col = 0; col < n; col++) c[row * n + col] += left * b[i * n + col];
    }
  }
}
