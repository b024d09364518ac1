// Every declaration that is emitted is an instance: a declaration of the user's, with arguments if it is generic, and
// with the forms of the layouts that it takes. A use asks for an instance, and gets its name at once. Its body waits
// in the worklist, so a recursion takes no stack, and is copied once however many uses there are.
import { counted, formatNumber } from '../../base/count.ts';
import type { Span } from '../../base/diagnostic.ts';
import { fail } from '../../base/outcome.ts';
import { formKey, type LayoutForm } from '../layouts/form.ts';
import type { Declaration, Field, Fn, Named, Struct, Variable } from '../syntax/ast.ts';
import { blockNode, withoutParens } from '../syntax/tree.ts';
import { GenericArguments, typeArgument, type Argument } from './argument.ts';
import { LooseCounters } from './counter.ts';
import { Families } from './families.ts';
import { CopyFrame } from './frame.ts';
import { ModuleWriter } from './output.ts';
import { endless, GENERIC_LIMITS, Requests } from './request.ts';
import type { GenericModule } from './source.ts';

/** Each takes a good deal of stack. */
const MAX_NESTING = 128;

export class Instance {
  private copied: Declaration | undefined;
  private started = false;

  constructor(
    readonly name: string,
    private readonly original: Declaration,
    readonly frame: CopyFrame,
  ) {}

  /** All but a function's body. Undefined while it is being made, which only a circle of declarations sees. */
  get head(): Declaration | undefined {
    if (this.started) return this.copied;
    this.started = true;
    const { original, frame, name } = this;
    if (++frame.work.nesting > MAX_NESTING)
      fail('compile', 'This is defined through too many other declarations.', original.span);
    if (original.kind === 'fn') {
      const params = original.params.flatMap((param) => frame.parameter(param));
      const bare = frame.copy({ ...original, generics: [], params: [], body: blockNode([], original.span) });
      this.copied = { ...bare, name, params };
    } else if (original.kind === 'struct') this.copied = { ...frame.copy({ ...original, generics: [] }), name };
    else this.copied = original.kind === 'variable' ? frame.variable(original) : frame.copy(original);
    frame.work.nesting--;
    return this.copied;
  }

  /** Copies a module-scope `const` ahead of its turn, where it could be a layout. */
  mayBeLayout(): boolean {
    const { original } = this;
    const init = original.kind === 'variable' && original.keyword === 'const' && withoutParens(original.init!);
    return init !== false && (init.kind === 'name' || init.kind === 'call') && !this.head;
  }

  whole(): Declaration | undefined {
    const { head, original } = this;
    return original.kind === 'fn' ? { ...(head as Fn), body: this.frame.copy(original.body) } : head;
  }
}

export class Worklist {
  readonly output: ModuleWriter;
  readonly arguments: GenericArguments;
  readonly loose: LooseCounters;
  /** How many declarations are being copied, each for the sake of the last. */
  nesting = 0;
  readonly requests = new Requests();
  readonly families = new Families();
  /** The variables that hold layouts, which go again if nothing uses them. */
  readonly holders: Variable[] = [];
  private readonly instances = new Map<Declaration, Map<string, Instance>>();
  private readonly queue: Instance[] = [];

  constructor(readonly source: GenericModule) {
    this.output = new ModuleWriter(source.module);
    this.loose = new LooseCounters(this.output);
    this.arguments = new GenericArguments(this.output);
    for (const declaration of source.module.declarations) this.instances.set(declaration, new Map());
  }

  isGlobal(target: Named): target is Named & Declaration {
    return this.instances.has(target as Declaration);
  }

  /** The one instance of a declaration that takes no arguments. */
  plain(original: Declaration): Instance {
    const name = 'name' in original ? original.name : '';
    return this.instances.get(original)!.get('') ?? this.add(original, '', name, new CopyFrame(this, undefined, 0));
  }

  /** `from` is the frame of the use, and `at` its place. */
  specialized(
    original: Struct | Fn,
    args: Argument[],
    forms: Map<Field, LayoutForm>,
    from: CopyFrame,
    at: Span,
  ): Instance {
    const { name, generics } = original;
    if (args.length !== generics.length) {
      const takes = `\`${name}<${generics.map((one) => one.name).join(', ')}>\` takes ${counted(generics.length, 'argument')}`;
      fail(
        'compile',
        generics.length > 0 ? `${takes} in \`<>\`, and gets ${args.length}.` : `\`${name}\` is not generic.`,
        at,
      );
    }
    const { text } = typeArgument(name, args, at);
    const key = [text, ...[...forms.values()].map(formKey)].join(' ');
    const siblings = this.instances.get(original)!;
    const requested = (instance: Instance): Instance => {
      if (original.kind === 'fn' && args.length > 0) this.requests.noteCall(text, instance.name, at);
      return instance;
    };
    if (siblings.has(key)) return requested(siblings.get(key)!);
    if (from.depth >= GENERIC_LIMITS.depth) {
      const advice = 'An `if` does not stop it: end the recursion with `@static if`.';
      endless(`Specialization of \`${name}\` is ${GENERIC_LIMITS.depth} deep here, and may never end. ${advice}`, at);
    }
    if (this.queue.length >= GENERIC_LIMITS.specializations + this.instances.size) {
      endless(
        `There are over ${formatNumber(GENERIC_LIMITS.specializations)} specializations, and they may never end.`,
        at,
      );
    }
    const emitted = args.length === 0 && siblings.size === 0 ? name : this.output.fresh(text);
    const shown = text.length > 100 ? `${text.slice(0, 100)}…` : text;
    const frame = new CopyFrame(this, { what: `\`${shown}\`, used`, at }, from.depth + 1, forms);
    generics.forEach((parameter, i) => frame.arguments.set(parameter, args[i]!));
    if (original.kind === 'struct') {
      const itself = { type: text, struct: emitted };
      this.arguments.structs.set(emitted, { ...typeArgument(name, args, at, emitted), itself });
    }
    return requested(this.add(original, key, emitted, frame));
  }

  /** Works until nothing more is asked for. Instances take the place of their declaration. */
  finish(): Declaration[] {
    const done = new Map<Instance, Declaration | undefined>();
    for (const instance of this.queue) done.set(instance, instance.whole());
    return [...this.instances.values()].flatMap((siblings) =>
      [...siblings.values()].flatMap((one) => done.get(one) ?? []),
    );
  }

  private add(original: Declaration, key: string, name: string, frame: CopyFrame): Instance {
    const instance = new Instance(name, original, frame);
    this.instances.get(original)!.set(key, instance);
    this.queue.push(instance);
    this.output.declare(name, () => {
      const head = instance.head as Named | undefined;
      // An override's default is not yet its value.
      return head?.kind === 'variable' && head.keyword === 'override' ? { ...head, keyword: 'var' } : head;
    });
    return instance;
  }
}
