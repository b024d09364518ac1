// A model of a GPU in a browser, on a simulated clock. It has as much of GPUDevice as the stopwatch uses, so the product's
// own clocks, copies and sampler run on it. Its figures are plausible for each kind of device, and were not measured.
import { seeded } from '../../tune/testing.ts';
import { cachesFor, rotating, rotationFor } from '../copies.ts';
import { Stopwatch } from '../stopwatch.ts';

const MIB = 2 ** 20;
const MOST_COPIES = 2 ** 14;

/** Rates are in bytes a nanosecond. An idle device falls to `idleSpeed`, and recovers by a factor of e in `rampMs`. */
export const DEVICES = {
  phone: {
    rate: 30,
    cacheRate: 120,
    cacheBytes: 4 * MIB,
    launchNs: 20_000,
    passNs: 30_000,
    idleSpeed: 0.3,
    rampMs: 50,
    maxBufferSize: 256 * MIB,
  },
  laptop: {
    rate: 200,
    cacheRate: 600,
    cacheBytes: 24 * MIB,
    launchNs: 6000,
    passNs: 8000,
    idleSpeed: 0.4,
    rampMs: 30,
    maxBufferSize: 2048 * MIB,
  },
  '3 TB/s card': {
    rate: 3000,
    cacheRate: 8000,
    cacheBytes: 96 * MIB,
    launchNs: 2500,
    passNs: 2000,
    idleSpeed: 0.2,
    rampMs: 40,
    maxBufferSize: 4096 * MIB,
  },
};

/** A wait ends `latencyMs` after the work, or at the timer's next tick. Timestamps have a step, or are all zero. */
export const BROWSERS = {
  "Chrome's clock": { stepNs: 65_536, latencyMs: 2.5 },
  "Firefox's waits": { stepNs: 1, latencyMs: 0.5, timerMs: 100 },
  both: { stepNs: 65_536, latencyMs: 0.5, timerMs: 100 },
};

/** Other work takes the device about every `everyMs`, for up to `longestMs`. */
const STALLS = { everyMs: 100, longestMs: 8 };
/** The speed is off by about `jitter` for each few milliseconds, and swings by `drift` over seconds. */
const NOISE = { jitter: 0.02, everyMs: 3, drift: 0.05 };
const ENCODING_NS = { dispatch: 500, pass: 5000, submit: 50_000 };

globalThis.GPUBufferUsage ??= {};
globalThis.GPUMapMode ??= {};

/** The GPU's own time, in ns. */
class Timeline {
  now = 0;
  speed;
  jitter = { factor: 1, until: 0 };
  untilStall = 0;

  constructor(
    readonly device,
    readonly random,
  ) {
    this.speed = device.idleSpeed;
    this.phase = 7 * random();
  }

  approach(speed, ns) {
    this.speed = speed + (this.speed - speed) * Math.exp(-ns / 1e6 / this.device.rampMs);
  }

  idleUntil(ns) {
    if (ns <= this.now) return;
    this.approach(this.device.idleSpeed, ns - this.now);
    this.now = ns;
  }

  /** `ns` is at full speed. */
  work(ns) {
    const { random } = this;
    for (let left = ns; left > 0; left -= 1e6) {
      if (this.now >= this.jitter.until) {
        const bell = 2 * (random() + random() + random() - 1.5);
        this.jitter = { factor: Math.exp(NOISE.jitter * bell), until: this.now + NOISE.everyMs * 1e6 };
      }
      const drift = 1 + NOISE.drift * Math.sin(this.phase + this.now / 7e8);
      const took = (Math.min(left, 1e6) * this.jitter.factor * drift) / this.speed;
      this.approach(1, took);
      this.now += took;
      if ((this.untilStall -= took) > 0) continue;
      this.now += STALLS.longestMs * 1e6 * random();
      this.untilStall = -Math.log(1 - random()) * STALLS.everyMs * 1e6;
    }
  }
}

export class Model {
  /** The CPU's time, in ns. */
  now = 0;
  waits = 0;
  longestSubmitMs = 0;
  /** The bytes that have gone through the cache, and by copy, how many had when it last did. */
  traffic = 0;
  touched = new Float64Array(MOST_COPIES).fill(-Infinity);
  cursor = { at: 0 };

  constructor(
    readonly device,
    readonly browser,
    seed,
  ) {
    const random = seeded(seed);
    this.timeline = new Timeline(device, random);
    this.epoch = 1e12 * (1 + random());
    this.clock = new Stopwatch(this.gpu(), false);
  }

  /** Does `work` with the model's clock in place of the real one. */
  static async run(device, browser, seed, work) {
    let model;
    performance.now = () => (model?.now ?? 0) / 1e6;
    try {
      return await work((model = new Model(device, browser, seed)));
    } finally {
      delete performance.now;
    }
  }

  async wait() {
    const { latencyMs, timerMs } = this.browser;
    const done = Math.max(this.now, this.timeline.now) + latencyMs * 1e6;
    this.now = timerMs ? Math.ceil(done / 1e6 / timerMs) * timerMs * 1e6 : done;
    this.waits++;
  }

  /** The time of a kernel that moves `bytes`, with `work` times the cost of that, at full speed from memory. */
  trueNs({ bytes, work = 1 }) {
    return this.device.launchNs + (work * bytes) / this.device.rate;
  }

  /** The time to move a copy's bytes. */
  touch(copy, bytes) {
    const { rate, cacheRate, cacheBytes } = this.device;
    const hit = this.traffic + bytes - this.touched[copy] <= cacheBytes;
    this.touched[copy] = this.traffic += bytes;
    return bytes / (hit ? cacheRate : rate);
  }

  /** A kernel `inPlace` reads and writes half of its `bytes`, and throws if it meets a copy that was not restored. */
  benchmark({ bytes, work = 1, inPlace = false, dispatches = 1, caches = undefined }) {
    const { device, timeline } = this;
    const held = inPlace ? bytes / 2 : bytes;
    const footprint = { dispatches, bytes: held, carriedBytes: inPlace ? held : 0 };
    const rotation = rotationFor(cachesFor(caches, false, held), footprint, device);
    const spent = new Uint8Array(rotation.copies);
    const bind = (copies) => ({
      encode: (pass, first, executions, { start, end } = { start: 0, end: dispatches }) => {
        this.now += executions * (end - start) * ENCODING_NS.dispatch;
        pass.record(() => {
          let ns = 0;
          for (let i = 0; i < executions; i++) {
            const copy = (first + i) % copies;
            if (inPlace && start === 0 && spent[copy]++) throw new Error('A spent copy.');
            ns += dispatches * device.launchNs + (held && (work * this.touch(copy, held) * bytes) / held);
          }
          timeline.work((ns * (end - start)) / dispatches);
        });
      },
      restore: (encoder, first, count) =>
        encoder.record(() => {
          let ns = device.passNs;
          for (let copy = first; copy < first + count; copy++) ns += 2 * this.touch(copy, held);
          spent.fill(0, first, first + count);
          timeline.work(ns);
        }),
      destroy() {},
    });
    return { dispatches, divisible: true, guessNs: 0, ...rotating(rotation, bind, this.cursor) };
  }

  gpu() {
    const { timeline, browser, device } = this;
    const stamp = () =>
      BigInt(browser.stepNs && Math.floor((this.epoch + timeline.now) / browser.stepNs) * browser.stepNs);
    const words = (count) => {
      const values = new BigUint64Array(count);
      return { values, mapAsync: () => this.wait(), getMappedRange: () => values.buffer, destroy() {} };
    };
    const createCommandEncoder = () => {
      const commands = [];
      const record = (command) => void commands.push(command);
      const beginComputePass = ({ timestampWrites: writes } = {}) => {
        this.now += ENCODING_NS.pass;
        const write = (index) => writes && (writes.querySet.values[writes[index]] = stamp());
        record(() => (write('beginningOfPassWriteIndex'), timeline.work(device.passNs)));
        return { record, end: () => record(() => write('endOfPassWriteIndex')) };
      };
      const copy = (from, start, count, to, at) =>
        record(() => to.values.set(from.values.slice(start, start + count), at));
      return {
        record,
        beginComputePass,
        resolveQuerySet: (set, first, count, to, offset) => copy(set, first, count, to, offset / 8),
        copyBufferToBuffer: (from, start, to, offset, size) => copy(from, start / 8, size / 8, to, offset / 8),
        finish: () => commands,
      };
    };
    const submit = ([commands]) => {
      timeline.idleUntil((this.now += ENCODING_NS.submit));
      const started = timeline.now;
      for (const command of commands) command();
      this.longestSubmitMs = Math.max(this.longestSubmitMs, (timeline.now - started) / 1e6);
    };
    return {
      features: new Set(['timestamp-query']),
      createQuerySet: ({ count }) => words(count),
      createBuffer: ({ size }) => words(size / 8),
      createCommandEncoder,
      queue: { submit, onSubmittedWorkDone: () => this.wait() },
    };
  }
}
