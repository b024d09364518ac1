// The tree that the simulator compiles, and what the user wrote where each of its nodes came from.
import { spanKey, type Span } from '../../base/diagnostic.ts';
import { getOrInsert } from '../../base/maps.ts';
import { unwrap } from '../../base/outcome.ts';
import { skip } from '../../plan/workload.ts';
import type { Shader } from '../../wgsl/lower.ts';
import { findEntry } from '../../wgsl/passes/entry.ts';
import { scopeOf } from '../../wgsl/sema/scope.ts';
import { Semantics } from '../../wgsl/sema/semantics.ts';
import type { Fn, Module, Name, Named, Node } from '../../wgsl/syntax/ast.ts';
import { parse } from '../../wgsl/syntax/parser.ts';
import { offsetsIn, print } from '../../wgsl/syntax/printer.ts';
import { walk } from '../../wgsl/syntax/tree.ts';
import type { Site } from '../sites.ts';

const LONGEST_TEXT = 80;

/** From a span in the lowered text to the user's. */
function originsIn({ wgsl, map, span }: Shader): (lowered: Span) => Span {
  const offsetOf = offsetsIn(wgsl);
  const origins = new Map(map.map((range) => [`${range.start} ${range.end}`, range.span]));
  return ({ line, column, endLine, endColumn }) =>
    origins.get(`${offsetOf(line, column)} ${offsetOf(endLine, endColumn)}`) ?? span;
}

export class Source {
  readonly module: Module;
  readonly entry: Fn;
  readonly semantics: Semantics;
  readonly targetOf: ReadonlyMap<Name, Named>;
  private readonly origin: (span: Span) => Span;
  /** Outermost first, since a statement may have the span of its expression. */
  private readonly written = new Map<string, Node[]>();

  constructor(readonly shader: Shader) {
    const { marked, wgsl, span, entryPoint } = shader;
    this.module = marked?.module ?? unwrap(parse(wgsl, span.file));
    this.entry = findEntry(this.module, entryPoint, span);
    this.semantics = new Semantics(this.module);
    this.targetOf = scopeOf(this.module).targetOf;
    this.origin = marked ? (own) => own : originsIn(shader);
    if (!marked) return;
    walk(marked.written, (node) => void getOrInsert(this.written, spanKey(node.span), () => []).push(node));
  }

  spanOf(node: Node): Span {
    return this.origin(node.span);
  }

  /** What the user wrote that `node` is a copy of. Undefined for generated code. */
  writtenAs<N extends Node>(node: N): N | undefined {
    if (!this.shader.marked) return node;
    return this.written.get(spanKey(node.span))?.find((one): one is N => one.kind === node.kind);
  }

  /** Whether a layout has added the function. */
  isHelper({ name }: Fn): boolean {
    return this.shader.marked?.helpers.has(name) ?? false;
  }

  siteOf(node: Node): Site {
    const { text } = print(this.written.get(spanKey(node.span))?.at(-1) ?? node);
    return { span: this.spanOf(node), text: text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text };
  }

  unsupported(node: Node): never {
    return skip('not-simulated', `The simulator cannot run \`${this.siteOf(node).text}\`.`, this.spanOf(node));
  }
}

const sources = new WeakMap<Shader, Source>();

export function sourceOf(shader: Shader): Source {
  return getOrInsert(sources, shader, () => new Source(shader));
}
