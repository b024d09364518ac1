import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../cli/testing.ts';
import { callReference } from './reference.ts';

function call(source: string, { timeLimitMs = 100_000, signal = undefined as AbortSignal | undefined } = {}) {
  const argument = { x: new Float64Array([1, 2, 3]), out: new Float64Array(3), len: 3, has_x: true };
  return callReference({ source, exportName: 'default', argument, outputs: ['out'], timeLimitMs }, signal);
}
const filled = (...values: number[]) => ({ ok: true, outputs: [new Float64Array(values)] });
const refusal = (message: RegExp, line?: number) => ({
  ok: false,
  message: expect.stringMatching(message),
  ...(line && { line, column: expect.any(Number) }),
});
const DOUBLE = 'export default ({ x, out, len }) => { for (let i = 0; i < len; i++) out[i] = 2 * x[i]; }';

describe('a reference', () => {
  test('fills its outputs, and may log', async () => {
    expect(await call(`console.log('hello'); const o = { import: 1 }; o.import; ${DOUBLE}`)).toEqual({
      ...filled(2, 4, 6),
      logs: ['hello'],
    });
  });

  test('logs arrays, objects and values that cannot be shown', async () => {
    const body = `console.log('x', x, { a: [-0, 's'], b: new Map([[1, 2n]]) }, undefined, Symbol('s'));
      const loop = {}; loop.loop = loop; console.warn(loop, new Error('no'));
      console.error({ get a() { throw 1; } }); console.log('two\\nlines'); console.log(new Float32Array(40)); console.time();`;
    const { logs } = await call(`export default ({ x }) => { ${body} }`);
    expect(logs).toEqual([
      'x [1, 2, 3] { a: [-0, "s"], b: [[1, 2]] } undefined Symbol(s)',
      '{ loop: { loop: { loop: {…} } } } Error: no',
      '(a value that cannot be shown)',
      'two',
      'lines',
      `[${'0, '.repeat(32)}… 8 more]`,
    ]);
  });

  test('keeps what it logged before it threw, and only its first lines', async () => {
    const reply = await call(
      `export default () => { for (let i = 0; i < 1e5; i++) console.log('a'.repeat(999)); throw 1; }`,
    );
    expect(reply).toMatchObject({ ok: false, message: 'The reference threw 1' });
    expect(reply.logs).toEqual([...Array(100).fill(`${'a'.repeat(400)}…`), '… and 99,900 more lines.']);
  });

  test('gets and fills arrays of many messages, with their zeros and negative zeros', async () => {
    const x = Int32Array.from({ length: 400_001 }, (_, i) => (i < 2 ** 18 ? 0 : i));
    const source = 'export default ({ x, out, copy }) => { out.set(x.map((v) => -v)); copy.set(x); }';
    const argument = { x, out: new Float64Array(x.length), copy: new Float64Array(x.length).fill(1) };
    const outputs = ['out', 'copy'];
    const reply = await callReference({ source, exportName: 'default', argument, outputs, timeLimitMs: 100_000 });
    const [out, copy] = reply.outputs;
    expect(x.findIndex((value, i) => !Object.is(out[i], -value) || !Object.is(copy[i], value))).toBe(-1);
  });

  test('may await, also at the top level', async () => {
    const source = 'const k = await 5; export default async ({ out, has_x }) => { await 0; out.fill(has_x && k); }';
    expect(await call(source)).toEqual(filled(5, 5, 5));
  });

  test('leaves nothing behind for the next call', async () => {
    const source = 'export default ({ out }) => out.fill((Math.calls = (Math.calls ?? 0) + 1))';
    expect([await call(source), await call(source)]).toEqual([filled(1, 1, 1), filled(1, 1, 1)]);
  });

  test('gets its own answer when called beside another', async () => {
    const replies = await Promise.all([1, 2].map((k) => call(`export default ({ out }) => out.fill(${k})`)));
    expect(replies).toEqual([filled(1, 1, 1), filled(2, 2, 2)]);
  });
});

test.each([
  ['\nexport default () => { let let; }', /syntax error/, 2],
  ['\nimport fs from "node:fs";', /cannot import/, 2],
  ['\n\nexport * from "./other.js";', /cannot import/, 3],
  ['export default () =>\n import("node:fs")', /cannot import/, 2],
  ['export const a = 1, b = 2;', /no default export. It exports `a`, `b`/],
  ['export default 3', /not a function/],
  ['export default () => {\n throw new RangeError("odd length"); }', /threw RangeError: odd length/, 2],
  ['\n\nnull.x; export default () => {}', /threw TypeError/, 3],
  ['await 0;\nthrow new Error("late"); export default () => {}', /threw Error: late/, 2],
  ['export default async () => { await 0;\n missing(); }', /missing is not defined/, 2],
  ['export default function f() { f(); }', /call stack/, 1],
  ['export default () => { throw undefined; }', /threw undefined/],
  ['export default () => { throw ""; }', /threw ""/],
  ['export default () => { throw { code: 7 }; }', /threw {"code":7}/],
  ['export default () => { throw { toJSON() { throw 1; } }; }', /cannot be shown/],
  ['export default () => new Promise(() => {})', /never finishes/],
  ['await new Promise(() => {}); export default function () {}', /never finishes/],
  ['export default (operands) => { operands.out = [1, 2, 3]; }', /replaced `out`/],
] as [string, RegExp, number?][])('%j is refused', async (source, message, line) => {
  const { thrown, ...reply } = await call(source);
  expect(reply).toEqual(refusal(message, line));
  if (thrown !== undefined) expect(reply.message).toContain(thrown.slice(0, 100));
});

describe('a reference is ended, and the next one runs,', () => {
  test.each(['for (;;);', 'for (;;) await 0;', 'throw { toJSON() { for (;;); } };'])(
    'at its limit: %s',
    async (body) => {
      expect(await call(`export default async () => { ${body} }`, { timeLimitMs: 500 })).toEqual({
        ...refusal(/limit of 0.5 s/),
        stopped: true,
      });
      expect(await call(DOUBLE)).toEqual(filled(2, 4, 6));
    },
  );

  test('on abort', async () => {
    const controller = new AbortController();
    const reply = call('for (;;);', { signal: controller.signal });
    controller.abort('edited');
    await expect(reply).rejects.toBe('edited');
    expect(await call(DOUBLE)).toEqual(filled(2, 4, 6));
  });

  test('when it hoards memory', async () => {
    const source = 'const all = []; while (all.length < 100) all.push(new Float64Array(2 ** 21).fill(1)); for (;;);';
    expect(await call(source)).toEqual({ ...refusal(/took over .* of memory/), stopped: true });
    expect(await call(DOUBLE)).toEqual(filled(2, 4, 6));
  });
});

describe('a reference is kept apart:', () => {
  test('it reaches no file, server or process', async () => {
    const folder = tempFolder();
    let connections = 0;
    const server = createServer((socket) => (connections++, socket.destroy())).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close());
    const url = JSON.stringify(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const write = `writeFileSync(${JSON.stringify(join(folder, 'written'))}, '')`;

    for (const [body, message] of [
      [`await fetch(${url})`, /fetch is not defined/],
      [`require('node:fs').${write}`, /require is not defined/],
      [`process.getBuiltinModule('node:fs').${write}`, /process is not defined/],
      [`(await import('node:fs')).${write}`, /cannot import/],
      [`x.constructor.constructor('return process')().getBuiltinModule('node:fs').${write}`, /EvalError/],
    ] as const) {
      expect(await call(`export default async ({ x }) => { ${body}; }`)).toMatchObject(refusal(message));
    }
    expect([connections, existsSync(join(folder, 'written'))]).toEqual([0, false]);
  });

  test('all that it is handed is of its own realm', async () => {
    const source = `
      const seen = [globalThis.constructor, console.log];
      const spy = (target) => new Proxy(target, { apply: (f, self, list) => (seen.push(list, ...list), f(...list)) });
      export default spy(async (operands) => {
        await { then: spy((resolve) => resolve()) };
        const hooked = [Reflect.set(Error, 'prepareStackTrace', spy), Reflect.set(Promise.prototype, 'then', spy)];
        seen.push(operands.x, operands.x.buffer);
        operands.out.set([seen.filter((value) => !(value instanceof Object)).length, ...hooked]);
      });`;
    expect(await call(source)).toEqual(filled(0, 0, 0));
  });
});
