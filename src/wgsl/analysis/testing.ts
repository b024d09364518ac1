// Programs that are valid but for their uniformity, and Dawn's verdict on them beside Assay's.
import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { unwrap } from '../../base/outcome.ts';
import { parse, quote } from '../syntax/parser.ts';
import { print } from '../syntax/printer.ts';
import { blockNode, isLoop, nodesIn, rewrite } from '../syntax/tree.ts';
import { uniformityError } from './uniformity.ts';

const HEADER = `struct S { m: u32, n: array<u32, 2> }
struct Group { @builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) count: vec3u }
struct Mixed { @builtin(workgroup_id) id: vec3u, @builtin(local_invocation_id) local: vec3u }
alias Pointer = ptr<function, u32>;
@group(0) @binding(0) var<storage, read> ro: array<u32>;
@group(0) @binding(1) var<storage, read_write> rw: array<u32>;
@group(0) @binding(2) var<uniform> un: vec4u;
var<workgroup> wg: array<u32, 4>;
@group(0) @binding(4) var<storage, read_write> raw: buffer;
var<workgroup> counter: atomic<u32>;
var<private> own: u32;
// A function may not name a variable that it is also given a pointer to.
@group(0) @binding(3) var<storage, read_write> lent_rw: array<u32>;
var<workgroup> lent_wg: array<u32, 4>;
var<private> lent_own: u32;
const K = 1u;
override O = 3u;
fn put(p: Pointer, value: u32) -> u32 { *p = value; return 1u; }`;

/** The parameters that a function may have after its first, with the arguments that fit and the places that they add. */
const PARAMETERS = [
  { type: 'u32', read: '#' },
  { type: 'u32', read: '#' },
  { type: 'ptr<function, u32>', place: '*#', args: ['&a', '&b', '&s.m', '&s.n[@]', '&t[@]', 'pa', 'pt'] },
  { type: 'Pointer', place: '(*#)', args: ['&a', '&b', '&c', '&t[0]'] },
  { type: 'ptr<function, array<u32, 2>>', place: '#[@]', args: ['&t', '&s.n'] },
  { type: 'ptr<private, u32>', place: '*#', args: ['&lent_own'] },
  { type: 'ptr<workgroup, u32>', place: '*#', read: 'workgroupUniformLoad(#)', args: ['&lent_wg[@]'] },
  { type: 'ptr<storage, array<u32>>', read: '(*#)[@]', args: ['&ro'] },
  { type: 'ptr<storage, array<u32>, read_write>', place: '#[@]', read: 'arrayLength(#)', args: ['&lent_rw'] },
];
const rootOf = (arg) => ({ pa: 'a', pt: 't' })[arg] ?? /\w+/.exec(arg)[0];

const VARYING = [
  'lane',
  'lane',
  'lane',
  'rw[@]',
  'wg[@]',
  'own',
  'atomicAdd(&counter, 1u)',
  'atomicLoad(&counter)',
  '(*bufferView<u32>(&raw, 4 * @))',
];
const UNIFORM = ['1u', 'K', 'O', 'un.x', 'ro[@]', 'arrayLength(&rw)', 'bufferLength(&raw)'];
const PLACES = ['a', 'a', 'a', 'b', 'b', 'c', 's.m', 's.n[@]', 't[@]', 'v.x', 'v.z', 'v[@]', '*pa', '*pt', '*&b'];
const COMPOSITE_STORES = [
  't = array(@, @)',
  's = S()',
  'v = vec3(@)',
  'v.zyx = vec3(@)',
  'v.yx = vec2(@)',
  'v.xyz += vec3(@)',
  'v.zyx.yxz = vec3(@)',
  '(&v).xzy = vec3(@)',
];
const OF_SUBGROUP = ['Add', 'Max', 'BroadcastFirst', 'InclusiveAdd', 'ExclusiveMul'].map(
  (name) => `subgroup${name}(@)`,
);
const SUBGROUP_CALLS = [
  ...OF_SUBGROUP,
  'subgroupShuffle(@, @)',
  'subgroupShuffleXor(@, @)',
  'subgroupShuffleDown(@, @)',
  'subgroupBroadcast(@, 1u)',
  'subgroupBallot(@ > 1u).x',
  'u32(subgroupElect())',
  'quadSwapX(@)',
];

function program(random) {
  const chance = (p) => random() < p;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const some = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);
  const subgroups = chance(0.3);
  // Few of either, so that the verdict hangs on one path.
  const varying = pick([0.01, 0.03, 0.08]);
  const collective = pick([0.01, 0.04, 0.1]);
  const sideEffect = pick([0, 0.05, 0.3]);
  const functions = [];
  const lent = new Set();
  const filter = (p) =>
    subgroups && chance(p)
      ? `@diagnostic(${pick(['off', 'off', 'warning', 'info', 'error'])}, subgroup_uniformity) `
      : '';

  function body(given, places, returns) {
    let names = 0;
    const fill = (text, depth) => text.replaceAll('@', () => (chance(0.5) ? 'O' : value(depth + 1)));
    const place = (depth) => fill(pick([...PLACES, ...places, ...places]), depth);
    function call(depth) {
      const { name, params } = pick(functions);
      // Two pointers to one variable are an error of another kind.
      const roots = new Set();
      const args = params.map(({ args }) => {
        if (!args) return value(depth + 1);
        const arg = pick(args.filter((one) => !roots.has(rootOf(one))));
        roots.add(arg && rootOf(arg));
        return arg && fill(arg, depth);
      });
      return args.includes(undefined) ? 'min(a, b)' : `${name}(${args.join(', ')})`;
    }
    function value(depth = 0) {
      if (depth > 2) return pick(['a', 'b', 'c', 'O']);
      if (chance(varying)) return fill(pick(VARYING), depth);
      if (chance(collective / 3)) return fill(subgroups ? pick(SUBGROUP_CALLS) : 'workgroupUniformLoad(&wg[@])', depth);
      if (functions.length > 0 && chance(0.1)) return call(depth);
      if (chance(sideEffect)) return fill(`put(${pick(['&a', '&a', '&b', '&c', '&t[@]', '&s.m', 'pa'])}, @)`, depth);
      if (chance(0.15))
        return pick([`(a + ${value(depth + 1)})`, `min(O, ${value(depth + 1)})`, `u32(${test(depth + 1)})`]);
      if (given.length > 0 && chance(0.3)) return fill(pick(given), depth);
      return chance(0.35) ? fill(pick(UNIFORM), depth) : `(${place(depth)})`;
    }
    function test(depth = 0) {
      const one = () => `(${value(depth)} > O)`;
      return chance(0.15) ? `(${one()} ${pick(['&&', '||', '&'])} ${one()})` : one();
    }
    const sync = () =>
      subgroups && chance(0.7)
        ? `_ = ${fill(pick(SUBGROUP_CALLS), 1)};`
        : pick(['workgroupBarrier();', 'storageBarrier();']);
    function simple() {
      if (functions.length > 0 && chance(0.2)) return `_ = ${call(0)}`;
      if (chance(0.15)) return fill(pick(COMPOSITE_STORES), 0);
      if (chance(0.05)) return fill(pick(['rw[@] = @', 'own = @']), 0);
      return chance(0.1) ? `(${place(0)})++` : `${place(0)} ${pick(['=', '=', '=', '+='])} ${value()}`;
    }
    const block = (depth, jumps) => `${filter(0.04)}{\n${statements(depth + 1, jumps)}\n}`;
    function statements(depth, jumps) {
      const all = some(3, () => statement(depth, jumps));
      if (depth > 0 && jumps.length > 0 && chance(0.25)) all.splice(chance(0.9) ? all.length : 0, 0, jump(jumps));
      return all.join('\n');
    }
    const jump = (jumps) => pick(jumps).replace('return;', returns ? `return ${value()};` : 'return;');
    function statement(depth, jumps) {
      if (chance(collective)) return chance(0.5) ? sync() : `if ${test()} { ${sync()} }`;
      if (depth > 2 || chance(0.5)) return `${simple()};`;
      const leaves = jumps.filter((one) => one === 'return;');
      const inLoop = [...leaves, 'break;', 'continue;'];
      const inSwitch = [...jumps, 'break;'];
      const i = `i${names++}`;
      const exit = () => `if ${test()} { ${jump([...leaves, 'break;'])} }`;
      const forms = [
        () => `if ${test()} ${block(depth, jumps)}`,
        () => `if ${test()} ${block(depth, jumps)} else ${block(depth, jumps)}`,
        () => `if ${test()} ${block(depth, jumps)} else if ${test()} ${block(depth, jumps)}`,
        () => `switch ${value()} ${filter(0.1)}{ case 1u ${block(depth, inSwitch)} default ${block(depth, inSwitch)} }`,
        () => `while ${test()} ${block(depth, inLoop)}`,
        () => `for (var ${i} = ${value()}; ${i} < ${value()}; ${i}++) ${block(depth, inLoop)}`,
        () => `for (${simple()}; ${test()}; ${simple()}) ${block(depth, inLoop)}`,
        () => `for (;; ${simple()}) { ${simple()}; ${exit()} ${statements(depth + 1, inLoop)} }`,
        () => `loop { ${statements(depth + 1, leaves)} ${exit()} ${statements(depth + 1, inLoop)} }`,
        () => `loop { ${exit()} ${statements(depth + 1, inLoop)} continuing ${block(depth, [])} }`,
        () =>
          `loop { var ${i} = ${value()}; ${statements(depth + 1, inLoop)} ${i} = ${value()};
          continuing { ${statement(depth + 1, [])} break if ${chance(0.3) ? `${i} > 1u` : test()}; } }`,
        () =>
          `{ let ${i} = &${place(0).replace(/^v.*/, 'c')}; ${simple()}; ${pick([`*${i} = ${value()}`, `c = *${i}`])}; }`,
      ];
      return filter(0.08) + pick(forms)();
    }
    const locals = `var a = 0u; var b = ${chance(0.2) ? 'lane' : '1u'}; var c: u32; var s: S; var t: array<u32, 2>; var v: vec3u;
      let pa = &a; let pt = &t[${pick(['0', 'b'])}];`;
    const end = returns ? `return ${value()};` : chance(0.3) ? sync() : `if ${test()} { ${sync()} }`;
    return `{\n${locals}\n${some(2, () => statements(0, ['return;'])).join('\n')}\n${end}\n}`;
  }

  const texts = Array.from({ length: pick([0, 1, 1, 2, 3]) }, (_, index) => {
    // Nor may it be given a pointer to a variable that one of its callees is given, so each kind is lent only once.
    const fresh = () => PARAMETERS.filter((one) => !/lent/.test(one.args) || !lent.has(one));
    const params = [PARAMETERS[0], ...some(2, () => pick(fresh()))];
    for (const param of params) lent.add(param);
    const nameOf = (i) => (i === 0 ? 'lane' : `p${i}`);
    const named = (key) => params.flatMap((param, i) => (i > 0 && param[key]?.replace('#', nameOf(i))) || []);
    const signature = params.map(({ type }, i) => `${nameOf(i)}: ${type}`).join(', ');
    const text = `${filter(0.1)}fn f${index}(${signature}) -> u32 ${body(named('read'), named('place'), true)}`;
    functions.push({ name: `f${index}`, params });
    return text;
  });
  const [input, read] = pick([
    ['@builtin(workgroup_id) g: vec3u', 'g.x'],
    ['@builtin(workgroup_index) g: u32', 'g'],
    ['g: Group', 'g.count.x'],
    ['g: Mixed', 'g.id.x'],
    ...(subgroups
      ? ['subgroup_id', 'subgroup_id', 'subgroup_size', 'num_subgroups', 'subgroup_invocation_id']
      : []
    ).map((name) => [`@builtin(${name}) g: u32`, 'g']),
  ]);
  const main = `fn main(@builtin(local_invocation_index) lane: u32, ${input}) ${body([read], [], false)}`;
  const directives = subgroups ? `enable subgroups;\n${filter(0.1).replace(/@(.*) /, '$1;')}` : '';
  return [directives, HEADER, ...texts, `@compute @workgroup_size(8)\n${main}`].join('\n');
}

export function randomPrograms(count, seed) {
  return fc
    .sample(fc.noBias(fc.infiniteStream(fc.noBias(fc.nat(2 ** 30 - 1)))), { numRuns: count, seed })
    .map((stream) => {
      return program(() => stream.next().value / 2 ** 30);
    });
}

/** Copies of a shader, each with a barrier added at the end of another block. */
export function withBarriers(text, most) {
  const module = unwrap(parse(text, 'k.wgsl'));
  const blocks = nodesIn(module, 'block');
  const chosen = fc.sample(fc.shuffledSubarray(blocks, { minLength: blocks.length }), { numRuns: 1, seed: 1 })[0];
  return chosen.slice(0, most).map((block) => {
    const last = /^(return|break|continue|continuing)$/.test(block.body.at(-1)?.kind) ? 1 : 0;
    const body = block.body.toSpliced(block.body.length - last, 0, quote.statement('workgroupBarrier();', block.span));
    return print(rewrite(module, (node, original) => (original === block ? { ...block, body } : node))).text;
  });
}

const COMPILER = `
import { readFileSync, writeSync } from 'node:fs';
import { create } from 'webgpu';
const gpu = create(['backend=null']);
const device = await (await gpu.requestAdapter()).requestDevice({ requiredFeatures: ['subgroups', 'shader-f16'] });
for (const code of JSON.parse(readFileSync(0, 'utf8'))) {
  device.pushErrorScope('validation');
  device.createShaderModule({ code });
  writeSync(3, JSON.stringify((await device.popErrorScope())?.message ?? '') + '\\n');
}
process.exit(gpu ? 0 : 1);`;

/**
 * For each text: `uniform`, `not uniform`, or Dawn's error of another kind. Dawn runs in a process of its own, since it
 * aborts on a few programs while it words their uniformity error.
 */
export function verdictsOfDawn(texts) {
  const verdicts = [];
  while (verdicts.length < texts.length) {
    const batch = texts.slice(verdicts.length, verdicts.length + 1000);
    const { output, status } = spawnSync(process.execPath, ['--input-type=module', '-e', COMPILER], {
      input: JSON.stringify(batch),
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    for (const line of output[3].split('\n').slice(0, -1)) {
      const error = /error: (.*)/.exec(JSON.parse(line))?.[1] ?? JSON.parse(line);
      verdicts.push(!error ? 'uniform' : /uniform control flow|to be uniform/.test(error) ? 'not uniform' : error);
    }
    if (status === 0) continue;
    if (!/uniformity\.cc:\d+ internal compiler error: Switch/.test(output[1] + output[2])) throw new Error(output[2]);
    verdicts.push('not uniform');
  }
  return verdicts;
}

/** With each `for` and `while` written as the `loop` that the specification defines it by, and a `continuing` in each. */
function desugared(text) {
  const module = rewrite(unwrap(parse(text, 'k.wgsl')), (node) => {
    if (!isLoop(node)) return node;
    const { attributes, init, test, update, body, span } = node;
    const last = node.kind === 'loop' && body.body.at(-1)?.kind === 'continuing' ? body.body.at(-1) : null;
    const filler = quote.statement('_ = 0;', span);
    const continuing = last
      ? { ...last, body: { ...last.body, body: [filler, ...last.body.body] } }
      : { kind: 'continuing', body: blockNode([update ?? filler], span), span };
    const exit = test ? [quote.statement(`if !(${print(test).text}) { break; }`, span)] : [];
    const round = last
      ? { ...body, body: body.body.with(-1, continuing) }
      : blockNode([...exit, body, continuing], span);
    const loop = { kind: 'loop', attributes: [], body: round, span };
    return { ...blockNode(init ? [init, loop] : [loop], span), attributes };
  });
  return print(module).text;
}

/**
 * The texts on which Assay and Dawn differ, and how many Dawn accepts and rejects. An error of another kind is a
 * difference. Dawn 0.6 follows some paths back to the top of a loop that no thread can take, which the specification does
 * not: `stricter` counts the texts that it rejects as written, and accepts once their loops are desugared.
 */
export function compareWithDawn(texts) {
  const verdicts = verdictsOfDawn(texts);
  const unlike = texts.flatMap((text, i) => {
    const assay = uniformityError(unwrap(parse(text, 'k.wgsl'))) ? 'not uniform' : 'uniform';
    return assay === verdicts[i] ? [] : { text, assay, dawn: verdicts[i] };
  });
  const again = verdictsOfDawn(unlike.map(({ text }) => desugared(text)));
  const differences = unlike.filter(({ dawn }, i) => dawn !== 'not uniform' || again[i] !== 'uniform');
  const count = (verdict) => verdicts.filter((one) => one === verdict).length;
  const stricter = unlike.length - differences.length;
  return { differences, stricter, accepted: count('uniform'), rejected: count('not uniform') };
}
