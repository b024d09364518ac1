import type { Span } from '../base/diagnostic.ts';
import { fail, isFailure } from '../base/outcome.ts';
import { describeAdapter, type AdapterDetails } from './adapter.ts';

/** How long after a failed call the news of a lost device may still come. */
const LOSS_GRACE_MS = 500;

/** What an engine throws for an array that it cannot allocate. */
const isOutOfMemory = (thrown: unknown): boolean =>
  thrown instanceof RangeError && /alloc|memory/i.test(thrown.message);

const lossText = (reason: string): string =>
  `The GPU device was lost (${reason}). A driver does that when a kernel holds the GPU for about 2 s, or its memory runs out, and a browser then soon turns the GPU off. So nothing more runs until you run it again yourself.`;

/** A GPUDevice and what it offers. One that Assay opens has all of its adapter's features and limits. */
export class Device {
  /** Why it was lost, once it is. */
  lost: string | null = null;
  /** Its compiler may pick any of these for a pipeline. */
  readonly subgroupSizes: number[] = [];

  private constructor(
    readonly gpu: GPUDevice,
    readonly details: AdapterDetails,
    readonly languageFeatures: ReadonlySet<string>,
    { subgroupMinSize = 4, subgroupMaxSize = 128 }: GPUAdapterInfo,
  ) {
    for (let size = Math.max(1, subgroupMinSize); size <= subgroupMaxSize; size *= 2) this.subgroupSizes.push(size);
    void gpu.lost.then(({ message }) => (this.lost = message || 'no reason given'));
  }

  static async open(gpu: GPU): Promise<Device | null> {
    const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) return null;
    const details = describeAdapter(adapter.info, adapter);
    // A device gets the default limits and no features unless it asks.
    const wanted = { requiredFeatures: details.features as GPUFeatureName[], requiredLimits: details.limits };
    return new Device(await adapter.requestDevice(wanted), details, new Set(gpu.wgslLanguageFeatures), adapter.info);
  }

  /** The caller's device, with only the features and limits that it asked for. */
  static borrow(device: GPUDevice, gpu: GPU | undefined): Device {
    const info = device.adapterInfo;
    return new Device(device, describeAdapter(info, device), new Set(gpu?.wgslLanguageFeatures), info);
  }

  /**
   * Runs `work`, and turns what WebGPU reports on the side, a lost device included, into a failure at `at`. A device has one
   * stack of error scopes, so no other work may go on meanwhile.
   */
  async watch<T>(at: Span, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.pushScopes();
    const [done] = await Promise.allSettled([work()]);
    return this.conclude(at, done, await this.popScopes(), signal);
  }

  /**
   * As `watch`, for an async function that makes all its calls before its first `await`. Other work may go on while it
   * waits, and its errors come in the same wait.
   */
  async watchSubmit<T>(at: Span, work: () => Promise<T>): Promise<T> {
    this.pushScopes();
    const [[done], errors] = await Promise.all([Promise.allSettled([work()]), this.popScopes()]);
    return this.conclude(at, done, errors);
  }

  /** As `watch`, for work that watches each of its submits. */
  async watchLoss<T>(at: Span, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const [done] = await Promise.allSettled([work()]);
    return this.conclude(at, done, [], signal);
  }

  private pushScopes(): void {
    this.gpu.pushErrorScope('validation');
    this.gpu.pushErrorScope('out-of-memory');
  }

  private popScopes(): Promise<(GPUError | null)[]> {
    const pop = (): Promise<GPUError | null> => this.gpu.popErrorScope().catch(() => null);
    return Promise.all([pop(), pop()]);
  }

  private async conclude<T>(
    at: Span,
    done: PromiseSettledResult<T>,
    [memory, invalid]: (GPUError | null)[],
    signal?: AbortSignal,
  ): Promise<T> {
    signal?.throwIfAborted();
    if (done.status === 'rejected' && !isFailure(done.reason) && !memory && !invalid) {
      await Promise.race([this.gpu.lost, new Promise((resolve) => setTimeout(resolve, LOSS_GRACE_MS))]);
    }
    if (this.lost !== null) fail('device-lost', lossText(this.lost), at);
    if (memory) fail('launch-limit', 'The adapter has too little memory for this case.', at);
    if (done.status === 'rejected' && isOutOfMemory(done.reason))
      fail('launch-limit', 'This machine has too little memory for the data of this case.', at);
    if (invalid) fail('binding', `WebGPU reported a validation error: ${invalid.message.trim()}`, at);
    if (done.status === 'rejected') throw done.reason;
    return done.value;
  }
}

/**
 * Keeps one device. One that is lost is replaced only after `resume`: Chrome blocks a site after two losses, and the work
 * that caused the first would cause the second. A device that the caller brought is never replaced, and never destroyed.
 */
export class Devices {
  private opening: Promise<Device | null> = Promise.resolve(null);
  /** Why the last try gave no device. */
  private failure: string | null = null;
  private readonly borrowed: Device | undefined;

  constructor(
    private readonly gpu: GPU | undefined,
    brought?: GPUDevice,
  ) {
    this.borrowed = brought && Device.borrow(brought, gpu);
  }

  /** Null where there is no adapter, or the caller's device is lost. */
  current(): Promise<Device | null> {
    return (this.opening = this.opening.then((device) => (device && !this.borrowed?.lost ? device : this.open())));
  }

  /** Somebody has asked for work, so it may have a new device. */
  resume(): void {
    this.opening = this.opening.then((device) => (device?.lost === null ? device : null));
  }

  async acquire(at: Span): Promise<Device> {
    const device = await this.current();
    if (device?.lost) fail('device-lost', lossText(device.lost), at);
    return device ?? fail('device-lost', this.failure ?? 'WebGPU has no adapter to offer now.', at);
  }

  async close(): Promise<void> {
    if (!this.borrowed) (await this.opening)?.gpu.destroy();
  }

  /** An adapter may give no device, as while its driver restarts. The next call asks again. */
  private async open(): Promise<Device | null> {
    const lost = this.borrowed?.lost;
    this.failure = lost ? `The GPU device that Assay was given is lost (${lost}).` : null;
    if (this.borrowed) return lost ? null : this.borrowed;
    try {
      return this.gpu ? await Device.open(this.gpu) : null;
    } catch (failure) {
      this.failure = `The adapter gave no device (${(failure as Error).message}). Run again in a moment.`;
      return null;
    }
  }
}
