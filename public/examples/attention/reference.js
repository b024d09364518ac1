export default function ({ q, k, v, out, heads, seq, dim }) {
  const scores = new Float64Array(seq);
  for (let query = 0; query < heads * seq; query++) {
    const first = query - (query % seq);
    for (let key = 0; key < seq; key++) {
      let sum = 0;
      for (let d = 0; d < dim; d++) sum += q[query * dim + d] * k[(first + key) * dim + d];
      scores[key] = sum / Math.sqrt(dim);
    }
    const top = scores.reduce((most, score) => Math.max(most, score));
    const weights = scores.map((score) => Math.exp(score - top));
    const total = weights.reduce((sum, weight) => sum + weight);
    for (let key = 0; key < seq; key++) {
      const share = weights[key] / total;
      for (let d = 0; d < dim; d++) out[query * dim + d] += share * v[(first + key) * dim + d];
    }
  }
}
