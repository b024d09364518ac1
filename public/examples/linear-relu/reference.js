export function matmul({ a, b, c, rows, inner, cols }) {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) {
      for (let p = 0; p < inner; p++) {
        c[i * cols + j] += a[i * inner + p] * b[p * cols + j];
      }
    }
  }
}

export function addBias({ x, bias, y, cols }) {
  x.forEach((value, i) => (y[i] = value + bias[i % cols]));
}

export function relu({ x, y }) {
  x.forEach((value, i) => (y[i] = Math.max(value, 0)));
}

export function linearRelu({ x, w, bias, y, batch, fan_in, fan_out }) {
  const dims = { rows: batch, inner: fan_in, cols: fan_out };
  matmul({ a: x, b: w, c: y, ...dims });
  addBias({ x: y, bias, y, ...dims });
  relu({ x: y, y });
}
