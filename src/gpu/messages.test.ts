// e2e/firefox/ has naga's real messages. WebKit cannot run here, so its messages are made as its source makes them.
import { expect, test } from 'vitest';
import { unwrap } from '../base/outcome.ts';
import { lower } from '../wgsl/lower.ts';
import { parse } from '../wgsl/syntax/parser.ts';
import { AT, ENVIRONMENT } from '../wgsl/testing.ts';
import { diagnose, reasonOf } from './messages.ts';
import { device } from './testing.ts';

const shaderOf = (body, top = '') => {
  const text = `// Lowering drops this line.\n${top}\n@compute @workgroup_size(1)\nfn main(@builtin(local_invocation_index) i: u32) {\nout[0] = 0;\n${body}\n}`;
  return unwrap(lower(unwrap(parse(text, AT.file)), null, ENVIRONMENT, AT)).shader;
};

function messageAt({ wgsl }, part, message, length = part.length) {
  const offset = wgsl.indexOf(part);
  expect(offset).toBeGreaterThan(0);
  return { type: 'error', message, lineNum: wgsl.slice(0, offset).split('\n').length, offset, length };
}

/** A column counts from 0, and a span ends where the next token starts. */
function asWebKit(shader, part, message) {
  const { offset, ...rest } = messageAt(shader, part, message);
  const length = part.length + /^\s*/.exec(shader.wgsl.slice(offset + part.length))[0].length;
  return { ...rest, offset, length, linePos: offset - shader.wgsl.lastIndexOf('\n', offset) - 1 };
}

const AS_U32 = '`var n = rows` (line 6) is an i32. For a u32, write `var n = u32(rows)`.';
const ROWS = 'in this case `rows` is 4.';

test.each([
  [
    'var n = rows;\nn += i;',
    'n += i;',
    'no matching overload for operator +(ref<function, i32, read_write>, u32)',
    AS_U32,
  ],
  [
    'var n = rows;\nlet m: u32 = n;',
    'let m: u32 = n;',
    "cannot initialize var of type 'u32' with value of type 'i32'",
    AS_U32,
  ],
  ['\nconst q = 1 / (rows - 4);', '/ (rows - 4)', 'invalid division by zero', ROWS],
  ['\nconst q: u32 = rows - 5;', 'rows - 5', "value -1 cannot be represented as 'u32'", ROWS],
  ['\nvar t: array<f32, rows - 4>;', 'rows - 4', 'array count must be greater than 0', ROWS],
  ['\nconst q = array(1)[rows];', 'array(1)[rows]', 'index 4 is out of bounds [0..0]', ROWS],
  [
    '\nconst q = array<i32, 1>(rows / 3.0);',
    'rows / 3.0',
    "'<AbstractFloat>' cannot be used to construct an array of 'i32'",
    ROWS,
  ],
])("WebKit's message for %j has the line and the hint of Dawn's", async (body, part, message, hint) => {
  const shader = shaderOf(`${body}\nout[1] = 0;`);
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code: shader.wgsl }).getCompilationInfo();
  await device.popErrorScope();
  for (const from of [messages, [asWebKit(shader, part, message)]])
    expect(diagnose(from, shader)).toMatchObject([
      { line: 7, endLine: 7, message: expect.stringContaining(`Hint: ${hint}`) },
    ]);
});

test('a place after letters that take several bytes is exact', async () => {
  const shader = shaderOf('let größe_𐐀 = 1; _ = i + i.nothing;', 'const 日本語日本語日本語 = 1;');
  device.pushErrorScope('validation');
  const { messages } = await device.createShaderModule({ code: shader.wgsl }).getCompilationInfo();
  await device.popErrorScope();
  expect(diagnose(messages, shader)).toMatchObject([{ line: 6, column: 27 }]);
});

const NAGA = `
Shader validation error: Entry point main at Compute is invalid
  ┌─ :9:12
  │
9 │   out[i] = f32(i * 2);
  │                ^^^^^ naga::ir::Expression [7]
  │
  = Expression [7] is invalid
  = Operation Multiply can't work with [5] (of type Scalar(Scalar { kind: Sint, width: 4 })) and [6] (of type Vector { size: Tri, scalar: Scalar { kind: Float, width: 2 } })

`;

test("naga's refusal of code in which Assay sees no error keeps only its reason", () => {
  const shader = shaderOf('out[i] = f32(i * 2);');
  const reason = "Operation Multiply can't work with i32 and vec3<f16>";
  expect(diagnose([messageAt(shader, 'i * 2', NAGA)], shader)).toMatchObject([
    { line: 6, column: 14, message: `Firefox's compiler refuses this: ${reason}` },
  ]);
  expect(reasonOf(new Error(NAGA))).toBe(reason);
});

test("a pipeline's error does not quote the Metal that WebKit made", () => {
  const message =
    'Failed to compile the shader source, generated metal:\nkernel void f() {\n}\n - error Compute function exceeds available stack space\nvoid f()';
  expect(reasonOf(new Error(message))).toBe(
    'Failed to compile the shader source: Compute function exceeds available stack space',
  );
});
