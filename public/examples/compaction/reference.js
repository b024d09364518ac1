export default function ({ x, threshold, kept, index, count }) {
  count[0] = 0;
  x.forEach((value, i) => {
    if (value <= threshold) return;
    kept[count[0]] = value;
    index[count[0]] = i;
    count[0]++;
  });
}
