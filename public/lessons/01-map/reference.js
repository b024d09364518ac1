export default function ({ x, out, len }) {
  for (let i = 0; i < len; i++) out[i] = x[i] * 1.8 + 32;
}
