// How the time to preprocess and parse grows with the text, and how soon a macro that expands without end is refused.
import { startOf } from '../../src/base/diagnostic.ts';
import { capture, unwrap, type Outcome } from '../../src/base/outcome.ts';
import { readUnit, type Unit } from '../../src/wgsl/preprocess/unit.ts';
import { loadWesl } from '../../src/wgsl/preprocess/wesl/load.ts';
import { median } from '../../src/timing/statistics.ts';
import { printRatio, printSamples } from './report.ts';
import { inTurns } from './turns.ts';

const PER_FILE = 20;
const ROUNDS = 15;

type Files = [path: string, text: string][];

const numbers = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
const eachIn = (file: number, text: (id: string) => string): string =>
  numbers(PER_FILE)
    .map((i) => text(`${file}_${i}`))
    .join('\n');

function withMacros(count: number): Files {
  const part = (id: string): string => `#define GAIN_${id} (SCALE * 2.0)
#if defined(FAST) && SCALE > 1
fn f${id}(v: f32) -> f32 { return MIX(SQUARE(v), GAIN_${id}); }
#else
fn f${id}(v: f32) -> f32 { return v; }
#endif`;
  const head = '#define SQUARE(a) ((a) * (a))\n#define MIX(a, b) fma(a, b, SQUARE(b))\n';
  const main =
    head +
    numbers(count)
      .map((file) => `#include "${file}.inc"`)
      .join('\n');
  return [['main.wgsl', main], ...numbers(count).map((file): Files[0] => [`${file}.inc`, eachIn(file, part)])];
}

function inWesl(count: number): Files {
  const part = (id: string): string => `@if(FAST) fn f${id}(v: f32) -> f32 { return GAIN * v * v; }
@else fn f${id}(v: f32) -> f32 { return v; }`;
  const calls = numbers(count).map(
    (file) => `fn g${file}() { ${eachIn(file, (id) => `_ = package::m${file}::f${id}(1);`)} }`,
  );
  const modules = numbers(count).map((file): Files[0] => [`m${file}.wesl`, `const GAIN = 2;\n${eachIn(file, part)}`]);
  return [['main.wesl', calls.join('\n')], ...modules];
}

let edits = 0;

/** Each time with other text in every file, so that no cache helps. */
function timed(files: Files): { ms: number; outcome: Outcome<Unit> } {
  const project = new Map(files.map(([path, text]) => [path, `${text}\n// ${++edits}`]));
  const span = startOf('contract.fkc.md');
  const defines = new Map(Object.entries({ FAST: { value: '1', span }, SCALE: { value: '3', span } }));
  const started = performance.now();
  const outcome = capture(() => readUnit(project, [{ path: files[0]![0], span }], { contract: span.file, defines }));
  return { ms: performance.now() - started, outcome };
}

function read(make: (count: number) => Files, count: number): number {
  const { ms, outcome } = timed(make(count));
  if (unwrap(outcome).modules[0]!.declarations.length < count * PER_FILE) throw new Error('Functions are missing.');
  return ms;
}

function refuse(): number {
  const doubling = numbers(64).map((i) => `#define A${i} A${i + 1} A${i + 1}`);
  const { ms, outcome } = timed([['main.wgsl', [...doubling, 'A0'].join('\n')]]);
  if (outcome.ok) throw new Error('The expansion was not refused.');
  return ms;
}

export async function preprocessing(): Promise<void> {
  await loadWesl(new Map(inWesl(1)));
  for (const [title, make] of Object.entries({ 'with macros and includes': withMacros, 'in WESL': inWesl })) {
    const samples = await inTurns(ROUNDS, { '200': () => read(make, 10), '2,000': () => read(make, 100) });
    printSamples(`Preprocessing and parsing this many functions ${title}`, samples);
    printRatio('Time of 2,000 over 200', median(samples['2,000']!) / median(samples['200']!), { most: 12 });
  }
  printSamples('Refusing a macro that doubles 64 times', await inTurns(3, { refused: refuse }));
}
