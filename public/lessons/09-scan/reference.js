export default function ({ x, out }) {
  x.forEach((value, i) => {
    out[i] = i % 32 === 0 ? value : out[i - 1] + value;
  });
}
