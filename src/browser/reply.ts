import * as z from 'zod/mini';
import { listed } from '../base/suggest.ts';
import type { Values } from '../tensor/values.ts';
import { logsOf, type ReferenceCall, type ReferenceReply } from '../verify/reference.ts';

const POSITION = z.catch(z.optional(z.int().check(z.positive())), undefined);

/** What guest.js sends, unless the reference has tampered with it. */
const REPLY = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('done'),
    outputs: z.array(z.instanceof(Float64Array)),
    returnedFalse: z.optional(z.boolean()),
  }),
  z.object({ kind: z.literal('replaced'), name: z.string() }),
  z.object({ kind: z.literal('no-export'), functions: z.array(z.string()) }),
  z.object({ kind: z.enum(['not-loaded', 'threw']), text: z.string(), line: POSITION, column: POSITION }),
]);

const LOGGED = z.object({ logged: z.object({ text: z.string(), dropped: z.int() }) });

const UNUSABLE: ReferenceReply = {
  ok: false,
  message: 'The reference did not leave its outputs usable. It must fill the arrays that it is given.',
};

/** An `import` or `export … from`, at the start of a line. */
const IMPORT = /^\s*(import\b(?!\.)|export\s*(\*|\{[^}]*\}\s*from\b))/;

/** How Chrome, Firefox and Safari word an import that fails. */
const IMPORT_FAILED = /^TypeError: .*(module specifier|imported module|bare specifier|module script|Module name)/;

function clipped(text: string): string {
  return text.length > 500 ? `${text.slice(0, 500)}…` : text;
}

/** Checks what came out of the sandbox, and words a failure for the reference's author. */
export function readReply(data: unknown, call: ReferenceCall): ReferenceReply {
  const logged = LOGGED.safeParse(data).data?.logged;
  return { ...readOutcome(data, call), ...(logged && logsOf(logged)) };
}

function readOutcome(data: unknown, call: ReferenceCall): ReferenceReply {
  const reply = REPLY.safeParse(data).data;
  if (!reply) return UNUSABLE;
  if (reply.kind === 'done') {
    const lengths = call.outputs.map((name) => (call.argument[name] as Values).length);
    const whole = reply.outputs.length === lengths.length && reply.outputs.every((a, i) => a.length === lengths[i]);
    return whole ? { ok: true, outputs: reply.outputs, ...(reply.returnedFalse && { returnedFalse: true }) } : UNUSABLE;
  }
  if (reply.kind === 'replaced') {
    return {
      ok: false,
      message: `The reference replaced \`${clipped(reply.name)}\`. It must fill the array that it is given.`,
    };
  }
  if (reply.kind === 'no-export') {
    const missing =
      call.exportName === 'default' ? 'no `export default` function' : `no exported function \`${call.exportName}\``;
    const others = reply.functions.length > 0 ? ` It exports ${listed(reply.functions)}.` : '';
    return { ok: false, message: clipped(`The reference has ${missing}.${others}`) };
  }

  const lines = call.source.split(/\r\n?|\n/);
  if (IMPORT_FAILED.test(reply.text)) {
    const index = lines.findIndex((line) => IMPORT.test(line) || /\bimport\s*\(/.test(line));
    const at = index < 0 ? {} : { line: index + 1, column: 1 };
    return { ok: false, message: 'A reference cannot import anything. Put all that it needs in its own file.', ...at };
  }
  const { text, line, column } = reply;
  const at = line !== undefined && line <= lines.length ? { line, column } : {};
  const what = reply.kind === 'threw' ? 'threw' : 'could not be loaded:';
  const thrown = reply.kind === 'threw' && { thrown: clipped(text) };
  return { ok: false, message: `The reference ${what} ${clipped(text)}`, ...at, ...thrown };
}
