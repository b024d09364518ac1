// The sanitizers' build of a lowered module: the same code, with a probe wherever memory could be misused.
import { fail } from '../../base/outcome.ts';
import type { Binding } from '../bindings.ts';
import { findEntry } from '../passes/entry.ts';
import { namesAside, rename, unshadow } from '../passes/rename.ts';
import { slotSupply } from '../sema/resources.ts';
import { typeText, type Type } from '../sema/types.ts';
import type { Attribute, Call, Field, Fn, Module, Named } from '../syntax/ast.ts';
import { quote } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { attributeOf } from '../syntax/tree.ts';
import { Copier } from './copier.ts';
import { storesOf } from './flow.ts';
import type { Place, SanitizerBuild } from './probes.ts';
import { MAX_PROBES, RELIED_ON } from './runtime.ts';
import { Session } from './session.ts';

/** Far more than can be compiled. It also ends a recursion, which the compiler has yet to reject. */
const MAX_COPIES = 8192;

interface Audited {
  /** As the user wrote it, for the text of messages. */
  written: Module;
  /** The names of the functions that layouts have added. */
  helpers: ReadonlySet<string>;
  bindings: Binding[];
}

function withRoom(module: Module): Module {
  const names = namesAside(module, (name) => RELIED_ON.has(name));
  return unshadow(rename(module, names), RELIED_ON);
}

/** An entry point that calls the user's, so that every `return` comes back to it. */
function wrapperOf(entry: Fn, inner: string, { prefix: p, module, semantics }: Session): Fn {
  const isId = (field: Field): boolean => {
    const word = attributeOf(field, 'builtin')?.args[0];
    return word?.kind === 'name' && word.name === 'global_invocation_id';
  };
  const membersOf = (type: Type): Field[] =>
    module.declarations.flatMap((one) => (one.kind === 'struct' && one.name === typeText(type) ? one.members : []));
  // A built-in value may be asked for only once.
  const [id] = entry.params.flatMap((param) => {
    const member = membersOf(semantics.type(param)).find(isId);
    return isId(param) ? param.name : member ? `${param.name}.${member.name}` : [];
  });
  const body = `${p}begin(${id ?? `${p}id`}); ${inner}(${entry.params.map(({ name }) => name).join()}); ${p}finish();`;
  const text = `fn ${p}main(${id ? '' : `@builtin(global_invocation_id) ${p}id: vec3u`}) { ${body} }`;
  const made = quote.declarations(text, entry.span)[0] as Fn;
  return { ...made, attributes: entry.attributes, params: [...entry.params, ...made.params] };
}

/** `lowered` has one entry point, and still has its marks. Refuses one that is too large. */
export function instrumented(lowered: Module, { written, helpers, bindings }: Audited): SanitizerBuild {
  const module = withRoom(lowered);
  const entry = findEntry(module, null, module.span);
  const session = new Session(module, written, bindings);
  const copiers = new Map<string, Copier>();
  const copyFor = (fn: Fn, pointers: Map<Named, Place>, call?: Call): Copier => {
    const caller = call && helpers.has(fn.name) ? session.siteOf(call) : null;
    const key = caller ? String(copiers.size) : JSON.stringify([fn.name, ...pointers.values()]);
    const name = `${session.prefix}${copiers.size}_${fn.name}`;
    if (!copiers.has(key)) copiers.set(key, new Copier(session, fn, name, pointers, caller, copyFor));
    return copiers.get(key)!;
  };

  const first = copyFor(entry, new Map());
  const functions: Fn[] = [];
  const harmless = ({ name }: Attribute): boolean => name === 'diagnostic';
  // The map grows as it is walked, so a long chain of calls takes no stack.
  for (const copier of copiers.values()) {
    const { fn, name } = copier;
    if (copiers.size > MAX_COPIES) fail('compile', 'This is too large to instrument.', entry.span);
    const params = fn.params.map((param) => ({ ...param, attributes: [] }));
    functions.push({ ...fn, name, attributes: fn.attributes.filter(harmless), params, body: copier.copy(fn.body) });
  }
  const sizes = new Map<Copier, number>();
  const sizeOf = (copier: Copier): number => {
    if (!sizes.has(copier)) {
      // Recursion is the compiler's to reject.
      sizes.set(copier, 0);
      sizes.set(
        copier,
        copier.callees.reduce((sum, callee) => sum + sizeOf(callee), copier.size),
      );
    }
    return sizes.get(copier)!;
  };

  const wrapper = wrapperOf(entry, first.name, session);
  const others = module.declarations.filter(({ kind }) => kind !== 'fn');
  const { text, map } = print({ ...module, declarations: [...others, ...session.added, ...functions, wrapper] });
  const { prefix, probes, extents, unchecked } = session;
  const slot = slotSupply(module, session.semantics)();
  const size = sizeOf(first);
  const stores = size > MAX_PROBES.hardware ? {} : storesOf(session, helpers);
  return { wgsl: text, map, entryPoint: wrapper.name, prefix, slot, probes, stores, extents, size, unchecked };
}
