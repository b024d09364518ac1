export default function ({ x, out, weeks }) {
  for (let week = 0; week < weeks; week++) {
    out[week] = Math.max(...x.slice(week * 7, week * 7 + 7));
  }
}
