// The page: it verifies the kernel, and only then times it. All that it shows goes in as text.
import type { Playback } from '../../play/types.ts';
import { lackFor, refuse, type Operand, type Program } from '../../runtime/choose.ts';
import { createKernel } from '../../runtime/kernel.ts';
import type { LaunchTiming } from '../../timing/launch.ts';
import type { Caches } from '../../timing/statistics.ts';
import { play } from './play.ts';
import { time } from './time.ts';
import { verify, type OperandData } from './verify.ts';

export interface Contents {
  program: Program;
  operands: Record<string, Operand>;
  testData: OperandData[];
  /** Some output has no expected values. */
  unverified: boolean;
  /** The contract has a `verify` function, which the page does not hold. */
  hasProperty?: boolean;
  /** What it is timed with, where the contract settles that. */
  caches?: Caches;
  playback?: Playback;
}

const VERDICTS = { running: '… running', pass: '✓ pass', unverified: '? unverified', fail: '✗ fail', error: '✗ error' };

const element = (id: string): HTMLElement => document.getElementById(id)!;

function show(id: string, text: string): void {
  element(id).textContent = text;
}

function conclude(verdict: keyof typeof VERDICTS, why: string): void {
  document.body.dataset.verdict = verdict;
  show('verdict', VERDICTS[verdict]);
  show('why', why);
}

function duration(ns: number): string {
  const thousands = Math.min(3, Math.max(0, Math.floor(Math.log10(ns / 0.9995) / 3)));
  return `${(ns / 1000 ** thousands).toPrecision(3)} ${['ns', 'µs', 'ms', 's'][thousands]}`;
}

function showTime(timing: LaunchTiming): void {
  const { clock, medianNs, lowNs, highNs, samples, batch, resolutionNs, coarse, caches, launchNs } = timing;
  const figure = duration(medianNs);
  const bound = `${figure}, bound by the launch: it would take ${duration(launchNs)} if it did nothing. Export a larger case.`;
  const rough = `roughly ${figure}: even the largest batch is short for this clock`;
  show('time', timing.launchBound ? bound : coarse ? rough : figure);
  const range = `likely from ${duration(lowNs)} to ${duration(highNs)}`;
  const each = `each is a batch of ${batch.toLocaleString('en-US')}, with ${caches} caches`;
  show('samples', `median of ${samples}, ${range}; ${each}`);
  const kind = clock === 'timestamp' ? 'GPU timestamps' : 'the wall clock, less the wait for the queue';
  show('clock', `${kind}; resolution ${resolutionNs > 0 ? duration(resolutionNs) : 'unknown'}`);
}

async function open(program: Program): Promise<{ device: GPUDevice; software: boolean }> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('This browser offers no WebGPU adapter. Try a recent Chrome, Edge, Firefox or Safari.');
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const name = [vendor, architecture, description].join(' ').trim() || 'unnamed';
  const software = isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(name);
  show('adapter', software ? `${name}: it runs on the CPU, so its times say nothing of a GPU` : name);
  const lack = lackFor(program, adapter);
  if (lack) refuse(program, lack);
  const clock: GPUFeatureName[] = adapter.features.has('timestamp-query') ? ['timestamp-query'] : [];
  // The timer keeps copies of an operand in one buffer.
  const requiredLimits = { ...program.limits, maxBufferSize: adapter.limits.maxBufferSize };
  const wanted = { requiredFeatures: [...program.features, ...clock], requiredLimits };
  return { device: await adapter.requestDevice(wanted), software };
}

/** What WebGPU reports on the side ends it: a dispatch that is dropped would otherwise look very fast. */
async function watched<T>(device: GPUDevice, work: () => Promise<T>): Promise<T> {
  const filters: GPUErrorFilter[] = ['validation', 'out-of-memory', 'internal'];
  for (const filter of filters) device.pushErrorScope(filter);
  const lost = device.lost.then(({ message }) => Promise.reject(new Error(`The GPU device was lost: ${message}`)));
  const value = await Promise.race([lost, work()]);
  const problem = (await Promise.all(filters.map(() => device.popErrorScope()))).find(Boolean);
  if (problem) throw new Error(`WebGPU refused this: ${problem.message}`);
  return value;
}

async function main(): Promise<void> {
  const { program, operands, testData, unverified, hasProperty, caches, playback } = JSON.parse(
    element('contents').textContent,
  ) as Contents;
  show('wgsl', program.shaders.map(({ code }) => code).join('\n// ---- The next shader ----\n\n'));
  conclude('running', 'Verifying…');
  const blocks = [...document.querySelectorAll('script.block')].map(({ textContent }) => textContent);
  const { device, software } = await open(program);
  try {
    const kernel = await watched(device, () => createKernel(device, [program]));
    const { findings, compared, differs, starts } = await watched(device, () =>
      verify(device, kernel, operands, testData, blocks),
    );
    if (findings.length > 0) {
      show('time', 'not timed, since it is wrong');
      return conclude('fail', findings.join('\n'));
    }
    const elements = `${compared.toLocaleString('en-US')} elements`;
    const note = hasProperty ? " The contract's verify function ran at the export, and does not run on this page." : '';
    if (differs) conclude('unverified', `The outputs are not those of the export, and may or may not be right.${note}`);
    else if (unverified)
      conclude('unverified', 'It runs and writes its outputs, but the export has no right answer to hold them to.');
    else conclude('pass', `Every output is within tolerance here: ${elements}.${note}`);
    show('time', 'timing…');
    const timed = await watched(device, () =>
      time({ device, software }, kernel, { program, operands, caches }, starts),
    );
    if (timed) showTime(timed);
    else show('time', 'it launches nothing');
    // The verdict stands, whatever keeps it from playing.
    if (playback)
      await open(playback.program)
        .then((opened) => play(element('player'), opened, playback, starts))
        .catch((thrown: unknown) => {
          element('player').hidden = false;
          show('player', `It does not play here. ${(thrown as Error).message}`);
        });
  } finally {
    device.destroy();
  }
}

void main()
  .catch((thrown: unknown) => {
    show('time', 'not timed');
    conclude('error', thrown instanceof Error ? thrown.message : String(thrown));
  })
  .finally(() => (document.body.dataset.done = ''));
