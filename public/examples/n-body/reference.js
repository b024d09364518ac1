const SOFTENING = 0.01;

// Two arms, from the centre outwards. Each star starts on a nearly circular orbit.
export function galaxy({ stars, count, random }) {
  for (let i = 0; i < count; i++) {
    const share = (i + random()) / count;
    const radius = 0.04 + 0.86 * share ** 1.2;
    const angle = Math.PI * (i % 2) - 4 * radius + 1.4 * (random() - 0.5) * random();
    const speed = radius * Math.sqrt((1 + 0.15 * share) / (radius ** 2 + SOFTENING) ** 1.5);
    stars.pos.set([radius * Math.cos(angle), radius * Math.sin(angle)], 2 * i);
    stars.vel.set([-speed * Math.sin(angle), speed * Math.cos(angle)], 2 * i);
  }
}

export default function ({ stars, next, count, gravity, dt, px, py, pressed }) {
  const { pos, vel } = stars;
  for (let i = 0; i < count; i++) {
    let vx = vel[2 * i];
    let vy = vel[2 * i + 1];
    const attract = (x, y, mass) => {
      const dx = x - pos[2 * i];
      const dy = y - pos[2 * i + 1];
      const squared = dx * dx + dy * dy + SOFTENING;
      const strength = (dt * mass) / (squared * Math.sqrt(squared));
      vx += dx * strength;
      vy += dy * strength;
    };
    attract(0, 0, 1);
    if (pressed) attract(2 * px - 1, 1 - 2 * py, 0.5);
    for (let j = 0; j < count; j++) attract(pos[2 * j], pos[2 * j + 1], gravity / count);
    next.vel.set([vx, vy], 2 * i);
    next.pos.set([pos[2 * i] + dt * vx, pos[2 * i + 1] + dt * vy], 2 * i);
  }
}
