// Runs untrusted JavaScript behind two walls. The first is a fresh vm context for each call, which holds the
// language's own globals and nothing else. The second, should an object of Node's ever leak in, is the process around
// it: no environment, no files, no child processes, no code from strings, and built-ins that cannot be changed.
import { parse, tokTypes, type Position, type Program, type Token } from 'acorn';
import { fork, type ChildProcess } from 'node:child_process';
import { on, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import pidusage from 'pidusage';
import { mebibytes } from '../share/listing.ts';
import {
  logsOf,
  type CallReference,
  type Logged,
  type ReferenceCall,
  type ReferenceReply,
} from '../verify/reference.ts';
import { receivePieces, sendInPieces, type Pieces } from './sandbox/pieces.mjs';
import { tether } from './tether.ts';

const SANDBOX = fileURLToPath(new URL('sandbox/', import.meta.url));
const FLAGS = [
  process.allowedNodeEnvironmentFlags.has('--permission') ? '--permission' : '--experimental-permission',
  `--allow-fs-read=${SANDBOX}*`,
  '--disallow-code-generation-from-strings',
  '--frozen-intrinsics',
  '--experimental-vm-modules',
];
const WORKING_MEMORY = 2 ** 30;
/** The argument itself, and the copies that a reference makes with `map` or `slice`. */
const ARGUMENT_COPIES = 4;
const MEMORY_POLL_MS = 100;

/** Starting a process takes far longer than a small reference, so one that has answered is kept for the next call. */
let idle: ChildProcess | undefined;
/** These are not kept: their garbage would count against the next call. */
const bloated = new WeakSet<ChildProcess>();

function failure(message: string, at: Position | undefined): ReferenceReply {
  return { ok: false, message, ...(at && { line: at.line, column: at.column + 1 }) };
}

/** A syntax error or an import of any kind, with its place, which Node's module API does not tell. */
function syntaxMistake(source: string): ReferenceReply | undefined {
  let firstImport: Token | undefined;
  const onToken = (token: Token): void => {
    if (token.type === tokTypes._import) firstImport ??= token;
  };
  let program: Program;
  try {
    program = parse(source, { ecmaVersion: 'latest', sourceType: 'module', locations: true, onToken });
  } catch (thrown) {
    const { message, loc } = thrown as SyntaxError & { loc?: Position };
    return failure(`The reference has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, '')}.`, loc);
  }
  const found = firstImport ?? program.body.find((statement) => 'source' in statement && statement.source);
  if (found === undefined) return undefined;
  return failure('A reference cannot import anything. Put the code that it needs in its own file.', found.loc?.start);
}

function start(): ChildProcess {
  const child = fork(`${SANDBOX}process.mjs`, {
    execArgv: FLAGS,
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
  });
  tether(child);
  // It never keeps the command alive.
  child.unref();
  child.channel?.unref();
  return child;
}

/** Resolves once the process is past its memory limit. V8's own limit would leave out typed arrays. */
async function outgrown(child: ChildProcess, { argument }: ReferenceCall, signal: AbortSignal): Promise<string> {
  const sizes = Object.values(argument).map((value) =>
    typeof value === 'object' ? value.length * Float64Array.BYTES_PER_ELEMENT : 0,
  );
  const limit = sizes.reduce((sum, size) => sum + ARGUMENT_COPIES * size, WORKING_MEMORY);
  for (;;) {
    await sleep(MEMORY_POLL_MS, undefined, { signal });
    // It fails for a process that has just ended, which is reported elsewhere.
    const { memory } = await pidusage(child.pid!).catch(() => ({ memory: 0 }));
    if (memory > WORKING_MEMORY / 4) bloated.add(child);
    if (memory > limit) return `The reference was stopped: it took over ${mebibytes(limit)} of memory.`;
  }
}

async function overdue({ timeLimitMs }: ReferenceCall, signal: AbortSignal): Promise<string> {
  await sleep(timeLimitMs, undefined, { signal });
  return `The reference was stopped: it did not finish within its time limit of ${timeLimitMs / 1000} s.`;
}

async function crashed(child: ChildProcess, signal: AbortSignal): Promise<string> {
  const [status, killedBy] = await once(child, 'exit', { signal });
  return `The reference's process ended (${killedBy ?? `status ${status}`}), most likely for lack of memory.`;
}

/** It comes before its outputs. */
type Reply = ReferenceReply & { logged: Logged };

async function answered(child: ChildProcess, call: ReferenceCall, signal: AbortSignal): Promise<ReferenceReply> {
  const entries = Object.entries(call.argument);
  const arrays = new Map(entries.flatMap(([name, value]) => (typeof value === 'object' ? [[name, value]] : [])));
  const lengths = new Map([...arrays].map(([name, { length }]) => [name, length]));
  const argument = Object.fromEntries(entries.map(([name, value]) => [name, arrays.has(name) ? 0 : value]));
  const messages = on(child, 'message', { signal }) as AsyncIterable<[Pieces & { reply?: Reply }]>;
  // A send fails only if the process has ended, which is reported elsewhere.
  void sendInPieces(child, { call: { ...call, argument }, lengths }, arrays);

  const outputs = new Map(call.outputs.map((name) => [name, new Float64Array(lengths.get(name)!)]));
  let first: Reply | undefined;
  for await (const [message] of messages) {
    first ??= message.reply;
    receivePieces(message, outputs);
    if (message.last) break;
  }
  const { logged, ...reply } = first!;
  return { ...reply, ...(reply.ok && { outputs: [...outputs.values()] }), ...logsOf(logged) };
}

export const callReference: CallReference = async (call, signal) => {
  signal?.throwIfAborted();
  const mistake = syntaxMistake(call.source);
  if (mistake) return mistake;

  const child = idle?.connected ? idle : start();
  idle = undefined;
  const over = new AbortController();
  const end = (): void => over.abort();
  signal?.addEventListener('abort', end);
  const stops = [outgrown(child, call, over.signal), overdue(call, over.signal), crashed(child, over.signal)];
  let ending: ReferenceReply | string;
  let stopped = false;
  try {
    ending = await Promise.race([answered(child, call, over.signal), ...stops]);
    stopped = typeof ending === 'string';
  } catch (thrown) {
    ending = `The reference could not be started: ${(thrown as Error).message}`;
  }
  end();
  signal?.removeEventListener('abort', end);

  if (typeof ending === 'string' || bloated.has(child) || idle !== undefined) child.kill('SIGKILL');
  else idle = child;
  signal?.throwIfAborted();
  return typeof ending === 'string' ? { ok: false, message: ending, stopped } : ending;
};
