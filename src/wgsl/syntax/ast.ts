// The one syntax tree that every pass works on. Nodes never change: a pass makes new ones and shares the rest.
// As in WGSL's grammar, a type is a `Name`, whose template arguments are expressions.
import type { Span } from '../../base/diagnostic.ts';

/** `span` is in the user's file. A generated node carries the span of whatever caused it. */
type NodeOf<Kind extends string, Fields = unknown> = Readonly<{ kind: Kind; span: Span } & Fields>;

/** One that stands for a generic parameter or an unrolled counter may count as `generated`, as a dim does. */
export type Literal = NodeOf<'literal', { text: string; generated?: boolean }>;
/** A family's index, `#0`, is a name too. A type that holds one keeps its text in `written`. */
export type Name = NodeOf<'name', { name: string; template: Expression[]; written?: string }>;
export type Call = NodeOf<'call', { callee: Name; args: Expression[] }>;
export type Unary = NodeOf<'unary', { op: string; operand: Expression }>;
export type Binary = NodeOf<'binary', { op: string; left: Expression; right: Expression }>;
export type Member = NodeOf<'member', { object: Expression; member: string }>;
export type Index = NodeOf<'index', { object: Expression; index: Expression }>;
type Paren = NodeOf<'paren', { inner: Expression }>;
export type Expression = Literal | Name | Call | Unary | Binary | Member | Index | Paren;

export type Attribute = NodeOf<'attribute', { name: string; args: Expression[] }>;
type Attributed = { attributes: Attribute[] };

export type Variable = NodeOf<
  'variable',
  Attributed & {
    keyword: 'var' | 'let' | 'const' | 'override';
    /** The address space and access mode of a `var`. */
    template: Expression[];
    name: string;
    type: Name | null;
    init: Expression | null;
    /** Its value comes from the contract. */
    generated?: true;
  }
>;

export type Block = NodeOf<'block', Attributed & { body: Statement[] }>;
/** `op` is `=`, `+=` and so on, or `++` or `--` with no value. The target `_` is null. */
export type Assign = NodeOf<'assign', { target: Expression | null; op: string; value: Expression | null }>;
export type If = NodeOf<'if', Attributed & { test: Expression; then: Block; otherwise: If | Block | null }>;
export type Clause = NodeOf<'clause', { selectors: Expression[]; isDefault: boolean; body: Block }>;
type Switch = NodeOf<'switch', Attributed & { value: Expression; bodyAttributes: Attribute[]; clauses: Clause[] }>;
export type For = NodeOf<
  'for',
  Attributed & { init: Statement | null; test: Expression | null; update: Statement | null; body: Block }
>;
type While = NodeOf<'while', Attributed & { test: Expression; body: Block }>;
/** A `continuing` is the body's last statement, which is how it sees the body's declarations. */
type PlainLoop = NodeOf<'loop', Attributed & { body: Block }>;
export type Loop = For | While | PlainLoop;
export type ConstAssert = NodeOf<'const_assert', { test: Expression }>;

export type Statement =
  | Block
  | Variable
  | Assign
  | If
  | Switch
  | Loop
  | ConstAssert
  | NodeOf<'invoke', { call: Call }>
  | NodeOf<'continuing', { body: Block }>
  /** With a test, a `break if`. */
  | NodeOf<'break', { test: Expression | null }>
  | NodeOf<'continue'>
  | NodeOf<'discard'>
  | NodeOf<'return', { value: Expression | null }>;

/** A struct's member or a function's parameter. */
export type Field = NodeOf<'field', Attributed & { name: string; type: Name }>;
/** Of a generic struct or function. */
export type Parameter = NodeOf<'parameter', { name: string }>;
export type Struct = NodeOf<'struct', { name: string; generics: Parameter[]; members: Field[] }>;
export type Alias = NodeOf<'alias', { name: string; type: Name }>;
export type Fn = NodeOf<
  'fn',
  Attributed & {
    name: string;
    generics: Parameter[];
    params: Field[];
    resultAttributes: Attribute[];
    result: Name | null;
    body: Block;
  }
>;
export type Declaration = Variable | Struct | Alias | Fn | ConstAssert;

/** `words` are the extensions, or a severity and a rule. */
export type Directive = NodeOf<'directive', { keyword: 'enable' | 'requires' | 'diagnostic'; words: string[] }>;
export type Module = NodeOf<'module', { directives: Directive[]; declarations: Declaration[] }>;

export type Node = Expression | Statement | Declaration | Attribute | Clause | Field | Parameter | Directive | Module;

/** What a name can mean. */
export type Named = Variable | Struct | Alias | Fn | Field | Parameter;
