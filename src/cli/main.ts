// The `assay` command: reads the arguments, and turns whatever goes wrong into a message and an exit status.
import { CommanderError } from 'commander';
import { AssayError } from '../index.ts';
import { emit, emitError } from './output.ts';
import { enterUserFolder } from './paths.ts';
import { describeCommands } from './program.ts';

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
process.stdout.on('error', (thrown: NodeJS.ErrnoException) => {
  if (thrown.code !== 'EPIPE') throw thrown;
});
await main(process.argv.slice(2));
