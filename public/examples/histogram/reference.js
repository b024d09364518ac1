export default function ({ x, counts }) {
  for (const value of x) counts[value]++;
}
