export default function ({ x, w, y, height, width, cin, cout, size }) {
  const reach = (size - 1) / 2;
  for (let pixel = 0; pixel < height * width; pixel++) {
    for (let tap = 0; tap < size * size; tap++) {
      const row = Math.floor(pixel / width) + Math.floor(tap / size) - reach;
      const col = (pixel % width) + (tap % size) - reach;
      if (row < 0 || row >= height || col < 0 || col >= width) continue;
      for (let c = 0; c < cin; c++) {
        const value = x[(row * width + col) * cin + c];
        const weights = (tap * cin + c) * cout;
        for (let o = 0; o < cout; o++) y[pixel * cout + o] += value * w[weights + o];
      }
    }
  }
}
