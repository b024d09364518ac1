// The commands and their options. Each command's code is loaded only when it runs.
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { BUDGET } from '../bench/report.ts';
import {
  POLICY,
  type CheckOptions,
  type ExportOptions,
  type Policy,
  type RunOptions,
  type Selection,
  type TestOptions,
  type TraceOptions,
  type TuneOptions,
} from '../index.ts';
import type { BenchCommandOptions } from './commands/bench.ts';
import type { DraftOptions } from './commands/draft.ts';
import type { ExplainOptions } from './commands/explain.ts';
import type { CommandOutput } from './output.ts';

const DEFAULT_PORT = 4173;

const kernels = (): Promise<typeof import('./commands/kernels.ts')> => import('./commands/kernels.ts');

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number up to 65535.');
}

function parseSeed(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('A seed is a whole number.');
}

function parseRatio(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a ratio of times, such as 1.1 for 10% slower.');
}

function parseBudget(text: string): number {
  if (Number(text) >= BUDGET.least && Number(text) <= BUDGET.most) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds from ${BUDGET.least} to ${BUDGET.most}.`);
}

function parseBase(text: string): string {
  if (URL.canParse(text) && /^https?:/i.test(text)) return new URL(text).href;
  throw new InvalidArgumentError('Give the address of the app, starting with http:// or https://.');
}

function parseSetting(text: string, earlier: Selection['set']): Selection['set'] {
  const [, name, value] = /^\s*([^=\s]+)\s*=\s*(\S+)\s*$/.exec(text) ?? [];
  if (name !== undefined && Number.isFinite(Number(value))) return { ...earlier, [name]: Number(value) };
  throw new InvalidArgumentError('Write NAME=NUMBER, such as TILE=16.');
}

function parseDefine(text: string, earlier: DraftOptions['define']): DraftOptions['define'] {
  const [, name, value = 'true'] = /^\s*([_\p{XIDS}][\p{XIDC}.]*)\s*(?:=(.*))?$/u.exec(text) ?? [];
  if (name !== undefined) return { ...earlier, [name]: value.trim() };
  throw new InvalidArgumentError('Write NAME or NAME=VALUE, such as WG_SIZE=256.');
}

/** An option that may be repeated, in place of a list with commas. */
function parseNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())];
}

function joined(text: string, earlier: string | undefined): string {
  return earlier === undefined ? text : `${earlier},${text}`;
}

const ONE_FOLDER = new Argument('<dir>', "the project's folder");

function narrowable(command: Command, folder = ONE_FOLDER): Command {
  return command
    .addArgument(folder)
    .option('--kernel <name>', 'use only this kernel')
    .option('--variant <name>', 'use only this variant')
    .option('--case <name>', 'use only this case');
}

function settable(command: Command, folder = ONE_FOLDER): Command {
  return narrowable(command, folder).option(
    '--set <name=value>',
    'fix the value of a tuning parameter (repeatable)',
    parseSetting,
  );
}

/** An option for each value of the tuner's policy: `minSpeedup` is `--min-speedup`. */
function withPolicy(command: Command): Command {
  for (const [name, field] of Object.entries(POLICY.shape)) {
    const inner = field.unwrap();
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const value = inner instanceof z.ZodEnum ? 'name' : name === 'budget' ? 'seconds' : 'number';
    const option = new Option(`--${flag} <${value}>`, field.description).helpGroup('Policy:');
    if (inner instanceof z.ZodEnum) option.choices(inner.options);
    else {
      option.argParser((text) => {
        if (text.trim() !== '' && inner.safeParse(Number(text)).success) return Number(text);
        const kind = inner.format === 'safeint' ? 'whole number' : 'number';
        throw new InvalidArgumentError(`Give a ${kind} from ${inner.minValue} to ${inner.maxValue}.`);
      });
    }
    command.addOption(option.default(field.parse(undefined)));
  }
  return command;
}

function dtypesOption(): Option {
  const description = 'use only these dtypes of the inputs and then the outputs, such as F16,F16,F16';
  return new Option('--dtypes <list>', description).argParser((text) => text.toUpperCase().split(/\s*,\s*/));
}

function baseOption(): Option {
  const option = new Option('--base <url>', 'the address at which the app is served');
  return option.argParser(parseBase).default(`http://127.0.0.1:${DEFAULT_PORT}/`);
}

function adapterOption(): Option {
  const description = "verify on Assay's own WGSL machine, with no WebGPU and no times";
  return new Option('--adapter <name>', description).choices(['simulator']);
}

function checkable(command: Command, folder = ONE_FOLDER): Command {
  return settable(command, folder)
    .option('--seed <n>', "the seed of the generated cases' data (default: 1)", parseSeed)
    .addOption(adapterOption());
}

/** `--adapter` is taken only to say why it cannot serve. */
function tunable(command: Command): Command {
  return withPolicy(command)
    .addOption(adapterOption().hideHelp())
    .option('--cache <file>', 'the file in which decisions are cached (default: DIR/.assay/tuning.json)')
    .option('--fresh', 'search even where the cache has a decision');
}

export function describeCommands(finish: (output: CommandOutput) => void): Command {
  const program = new Command('assay')
    .description(manifest.description)
    .version(manifest.version)
    .option('--json', 'print one JSON document and nothing else')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeOut: (text) => finish({ document: { text }, lines: () => [text.trimEnd()], diagnostics: [] }),
      outputError: () => {},
    })
    .exitOverride();

  program
    .command('serve')
    .description('serve the app on this machine (the default command)')
    .argument('[dir]', 'a project to open')
    .option('--port <n>', `the port (default: the first free one from ${DEFAULT_PORT})`, parsePort)
    .action(async (dir: string | undefined, { port }: { port?: number }) => {
      const { serveApp } = await import('./commands/serve.ts');
      finish(await serveApp(dir, { port: port ?? DEFAULT_PORT, strictPort: port !== undefined }));
    });
  program
    .command('init')
    .description('start a project with a kernel that doubles a vector')
    .argument('[dir]', 'the folder, which is created if it is missing', '.')
    .action(async (dir: string) => finish(await (await import('./commands/init.ts')).init(dir)));
  program
    .command('draft')
    .description('draft a project that runs a compute shader, without a GPU')
    .argument('<file>', 'the shader, whose includes lie beside or beneath it')
    .requiredOption('--out <dir>', 'the folder to write to, which is created if it is missing')
    .option('--define <name[=value]>', "define a macro, as the shader's host does (repeatable)", parseDefine)
    .action(async (file: string, options: DraftOptions) =>
      finish(await (await import('./commands/draft.ts')).draft(file, options)),
    );
  program
    .command('resolve')
    .description('validate contracts and list their records, without a GPU')
    .argument('<path...>', 'contract files, or folders of them')
    .action(async (paths: string[]) => finish((await import('./commands/resolve.ts')).resolve(paths)));
  program
    .command('explain')
    .description('rank the candidates for a call and say why each one lost, without a GPU')
    .argument('<path...>', 'contract files, or folders of them')
    .requiredOption('--op <name>', 'the op_kind or fused_op')
    .requiredOption('--dtypes <list>', 'the dtypes of the inputs and then the outputs, such as F32,F32,F32', joined)
    .option('--dims <list>', 'values for the names in cost formulas, such as m=512,n=512,k=64', joined)
    .option(
      '--layouts <list>',
      'the layout of each input: contiguous (the default), or any of strided, broadcast, offset and reversed, with an optional shape, as in strided+offset:64x128',
      joined,
    )
    .option('--backend <list>', 'the backends that are available (default: all)', joined)
    .option('--bit-stable', 'demand bit-stability')
    .option('--max-ulp <n>', 'the largest error allowed, in ULP')
    .option('--max-relative <x>', 'the largest relative error allowed')
    .option('--max-absolute <x>', 'the largest absolute error allowed')
    .option('--ledger <file>', 'count only the claims that this ledger backs')
    .addOption(
      new Option('--kind <kind>', 'the kind of op, where both kinds have that name').choices(['primitive', 'fused']),
    )
    .action(async (paths: string[], options: ExplainOptions) =>
      finish((await import('./commands/explain.ts')).explain(paths, options)),
    );
  settable(program.command('lower'))
    .description('print the standard WGSL that each variant lowers to, without a GPU')
    .action(async (dir: string, only: Selection) =>
      finish(await (await import('./commands/lower.ts')).lower(dir, only)),
    );
  settable(program.command('run'))
    .description('verify, then time, every variant on every case')
    .addOption(adapterOption())
    .option('--no-timing', 'give verdicts only')
    .option('--save <dir>', 'write the inputs, expected outputs and outputs to this folder, as .npy files')
    .option('--against <ref>', 'time each variant against the same one at a git revision, or in another folder')
    .option(
      '--max-slowdown <x>',
      'with --against, fail if a variant is shown to take more than x times as long',
      parseRatio,
    )
    .action(async (dir: string, options: RunOptions) => finish(await (await kernels()).run(dir, options)));
  checkable(program.command('check'))
    .description('run, then try to break each claim on generated cases, with sanitizers')
    .action(async (dir: string, options: CheckOptions) => finish(await (await kernels()).check(dir, options)));
  checkable(program.command('test'), new Argument('<dir...>', "the projects' folders"))
    .description('check with no timing, for CI, and also fail a variant that is unverified or ran on no case')
    .option('--junit <file>', 'also write the results to this file, as JUnit XML')
    .action(async (dirs: string[], options: TestOptions) =>
      finish(await (await import('./commands/test.ts')).test(dirs, options)),
    );
  settable(program.command('trace'))
    .description('follow the thread that wrote one cell of an output, and list its values')
    .requiredOption('--cell <name>', "the cell, such as 'out[15]' or 'c[2, 3]'")
    .addOption(dtypesOption())
    .addOption(adapterOption())
    .action(async (dir: string, options: TraceOptions) => finish(await (await kernels()).trace(dir, options)));
  tunable(narrowable(program.command('tune')))
    .description('pick the fastest correct candidate for each case')
    .option('--peaks', "measure the adapter's bandwidth and arithmetic peak, for a roofline")
    .action(async (dir: string, options: TuneOptions & Policy) => finish(await (await kernels()).tune(dir, options)));
  tunable(settable(program.command('export')))
    .description('tune one case or a sweep, and write the winner as WGSL, a TypeScript module and an HTML page')
    .addOption(dtypesOption())
    .option('--dynamic <names>', 'also leave these dims and params free in the module, such as rows,eps', parseNames)
    .option('--out <dir>', 'the folder to write to (default: DIR/.assay/export)')
    .action(async (dir: string, options: ExportOptions) => finish(await (await kernels()).exportTo(dir, options)));
  program
    .command('bench')
    .description('benchmark this device on the gallery, or show the reports in one or two links')
    .argument('[link...]', 'a report to show in place of benchmarking, or - to read it from standard input')
    .option('--budget <seconds>', `how long to take in all (default: ${BUDGET.usual})`, parseBudget)
    .option('--kernel <names>', 'use only these kernels of the gallery, such as matmul,sum', parseNames)
    .option('--against <link>', 'use no larger cases than this report did, and show the two side by side')
    .option('--markdown', 'print the report as Markdown')
    .addOption(baseOption())
    .action(async (links: string[], options: BenchCommandOptions) =>
      finish(await (await import('./commands/bench.ts')).bench(links, options)),
    );
  program
    .command('link')
    .description('print a share link that holds the project')
    .argument('<dir>', "the project's folder")
    .addOption(baseOption())
    .action(async (dir: string, { base }: { base: string }) =>
      finish((await import('./commands/links.ts')).link(dir, base)),
    );
  program
    .command('unpack')
    .description("write a share link's project to a folder")
    .argument('<url>', 'the link, or - to read it from standard input')
    .argument('<dir>', 'the folder, which is created if it is missing')
    .action(async (url: string, dir: string) => finish(await (await import('./commands/links.ts')).unpack(url, dir)));
  return program;
}
