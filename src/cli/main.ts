// The commands and their options. Each command's code is loaded only when it runs.
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import {
  AssayError,
  POLICY,
  type CheckOptions,
  type ExportOptions,
  type Policy,
  type RunOptions,
  type Selection,
  type TuneOptions,
} from '../index.ts';
import type { ExplainOptions } from './commands/explain.ts';
import { emit, emitError, type Output } from './output.ts';
import { enterUserFolder } from './paths.ts';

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

function parseBase(text: string): string {
  if (URL.canParse(text) && /^https?:/i.test(text)) return new URL(text).href;
  throw new InvalidArgumentError('Give the address of the app, starting with http:// or https://.');
}

function parseSetting(text: string, earlier: Selection['set']): Selection['set'] {
  const [, name, value] = /^\s*([^=\s]+)\s*=\s*(\S+)\s*$/.exec(text) ?? [];
  if (name !== undefined && Number.isFinite(Number(value))) return { ...earlier, [name]: Number(value) };
  throw new InvalidArgumentError('Write NAME=NUMBER, such as TILE=16.');
}

/** An option that may be repeated, in place of a list with commas. */
function joined(text: string, earlier: string | undefined): string {
  return earlier === undefined ? text : `${earlier},${text}`;
}

function narrowable(command: Command): Command {
  return command
    .argument('<dir>', "the project's folder")
    .option('--kernel <name>', 'only this kernel')
    .option('--variant <name>', 'only this variant')
    .option('--case <name>', 'only this case');
}

function settable(command: Command): Command {
  return narrowable(command).option('--set <name=value>', 'a tune value; may be repeated', parseSetting);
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

function tunable(command: Command): Command {
  return withPolicy(command)
    .option('--cache <file>', 'where decisions are kept (default: DIR/.assay/tuning.json)')
    .option('--fresh', 'search even where the cache has a decision');
}

function describeCommands(finish: (output: Output) => void): Command {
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
      const { serve } = await import('./commands/serve.ts');
      finish(await serve(dir, { port: port ?? DEFAULT_PORT, strictPort: port !== undefined }));
    });
  program
    .command('init')
    .description('start a project')
    .argument('[dir]', 'the folder, made if need be', '.')
    .action(async (dir: string) => finish(await (await import('./commands/init.ts')).init(dir)));
  program
    .command('resolve')
    .description('resolve contracts to records; needs no GPU')
    .argument('<path...>', 'contract files, or folders of them')
    .action(async (paths: string[]) => finish((await import('./commands/resolve.ts')).resolve(paths)));
  program
    .command('explain')
    .description('rank the candidates for a call, and say why each lost; needs no GPU')
    .argument('<path...>', 'contract files, or folders of them')
    .requiredOption('--op <name>', 'the op_kind or fused_op')
    .requiredOption('--dtypes <list>', 'the key, inputs then outputs: F32,F32,F32', joined)
    .option('--dims <list>', "values for the costs' names: m=512,n=512,k=64", joined)
    .option(
      '--layouts <list>',
      'for each input: contiguous, strided, broadcast, offset or reversed, as in strided+offset:64x128',
      joined,
    )
    .option('--backend <list>', 'the backends at hand (default: all)', joined)
    .option('--bit-stable', 'demand bit-stability')
    .option('--max-ulp <n>', 'a ceiling on the error in ULPs')
    .option('--max-relative <x>', 'a ceiling on the relative error')
    .option('--max-absolute <x>', 'a ceiling on the absolute error')
    .option('--ledger <file>', 'count only the claims that this ledger backs')
    .addOption(new Option('--kind <kind>', 'where both kinds have the op').choices(['primitive', 'fused']))
    .action(async (paths: string[], options: ExplainOptions) =>
      finish((await import('./commands/explain.ts')).explain(paths, options)),
    );
  settable(program.command('lower'))
    .description('print the standard WGSL; needs no GPU')
    .action(async (dir: string, only: Selection) => finish((await import('./commands/lower.ts')).lower(dir, only)));
  settable(program.command('run'))
    .description('verify, then time, every variant on every case')
    .action(async (dir: string, options: RunOptions) => finish(await (await kernels()).run(dir, options)));
  settable(program.command('check'))
    .description('run, then try to break each claim on generated cases, with sanitizers')
    .option('--seed <n>', "picks the generated cases' data (default: 1)", parseSeed)
    .action(async (dir: string, options: CheckOptions) => finish(await (await kernels()).check(dir, options)));
  tunable(narrowable(program.command('tune')))
    .description('pick the fastest right candidate for each case')
    .option('--peaks', "measure the adapter's bandwidth and arithmetic peak, for a roofline")
    .action(async (dir: string, options: TuneOptions & Policy) => finish(await (await kernels()).tune(dir, options)));
  tunable(settable(program.command('export')))
    .description('tune one case, and write the winner as WGSL, a TypeScript module and an HTML page')
    .option('--dtypes <list>', 'only this key, inputs then outputs: F16,F16,F16', (text) =>
      text.toUpperCase().split(/\s*,\s*/),
    )
    .option('--out <dir>', 'where the files go (default: DIR/.assay/export)')
    .action(async (dir: string, options: ExportOptions) => finish(await (await kernels()).exportTo(dir, options)));
  program
    .command('link')
    .description('print a share link that holds the project')
    .argument('<dir>', "the project's folder")
    .option('--base <url>', 'where the app is served', parseBase, `http://127.0.0.1:${DEFAULT_PORT}/`)
    .action(async (dir: string, { base }: { base: string }) =>
      finish((await import('./commands/link.ts')).link(dir, base)),
    );
  program
    .command('unpack')
    .description("write a share link's project to a folder")
    .argument('<url>', 'the link, or - to read it from standard input')
    .argument('<dir>', 'the folder, made if need be')
    .action(async (url: string, dir: string) => finish(await (await import('./commands/unpack.ts')).unpack(url, dir)));
  return program;
}

function explain(thrown: unknown): AssayError {
  if (thrown instanceof AssayError) return thrown;
  if (thrown instanceof CommanderError) {
    // `assay help NAME` has no message of its own for an unknown name.
    const message = thrown.code === 'commander.help' ? 'unknown command' : thrown.message.replace(/^error: /, '');
    return new AssayError('usage', `${message}\nSee \`assay --help\`.`);
  }
  // The system's own words name the cause and the path: "EACCES: permission denied, open 'add.wgsl'".
  if (thrown instanceof Error && 'syscall' in thrown) return new AssayError('system', thrown.message);
  const trace = thrown instanceof Error ? thrown.stack : String(thrown);
  return new AssayError('internal', `This is a bug in Assay. ${trace}`);
}

async function main(args: string[]): Promise<void> {
  const json = args.includes('--json');
  // Not commander's default command, which would take a misspelt `rnu` for a folder to serve.
  const first = args.find((arg) => arg !== '--json');
  const line = first === undefined || first.startsWith('--port') ? ['serve', ...args] : args;
  try {
    enterUserFolder();
    await describeCommands((output) => (process.exitCode = emit(output, json))).parseAsync(line, { from: 'user' });
  } catch (thrown) {
    const wasHelp = thrown instanceof CommanderError && thrown.exitCode === 0;
    if (!wasHelp) process.exitCode = emitError(explain(thrown), json);
  }
}

// A reader such as `head` may leave before the end.
process.stdout.on('error', (problem: NodeJS.ErrnoException) => {
  if (problem.code !== 'EPIPE') throw problem;
});
await main(process.argv.slice(2));
