import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { startOf } from '../base/diagnostic.ts';
import { capture } from '../base/outcome.ts';
import { openArchive, openTensor } from './files.ts';
import { writeNpy } from './npy.ts';

const bytesOf = (text) => new Uint8Array(Buffer.from(text, 'base64'));

// Written by NumPy 2.4 and safetensors 0.8. Each zip has `c` as <f4, `fortran` as <f8 in Fortran order, and `big` as >i8.
const FILES = {
  'stored.npz': bytesOf(`
    UEsDBC0AAAAAAAAAIQBP6QAq//////////8FABQAYy5ucHkBABAAmAAAAAAAAACYAAAAAAAAAJNOVU1QWQEAdgB7J2Rlc2NyJzogJzxmNCcsICdm
    b3J0cmFuX29yZGVyJzogRmFsc2UsICdzaGFwZSc6ICgyLCAzKSwgfSAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg
    ICAgICAgICAgICAgICAKAAAAAAAAgD8AAABAAABAQAAAgEAAAKBAUEsDBC0AAAAAAAAAIQDkyAZg//////////8LABQAZm9ydHJhbi5ucHkBABAA
    sAAAAAAAAACwAAAAAAAAAJNOVU1QWQEAdgB7J2Rlc2NyJzogJzxmOCcsICdmb3J0cmFuX29yZGVyJzogVHJ1ZSwgJ3NoYXBlJzogKDIsIDMpLCB9
    ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAKAAAAAAAAAAAAAAAAAAAIQAAAAAAAAPA/
    AAAAAAAAEEAAAAAAAAAAQAAAAAAAABRAUEsDBC0AAAAAAAAAIQAI4dH4//////////8HABQAYmlnLm5weQEAEACwAAAAAAAAALAAAAAAAAAAk05V
    TVBZAQB2AHsnZGVzY3InOiAnPmk4JywgJ2ZvcnRyYW5fb3JkZXInOiBGYWxzZSwgJ3NoYXBlJzogKDIsIDMpLCB9ICAgICAgICAgICAgICAgICAg
    ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIAoAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAIAAAAAAAAAAwAAAAAAAAAEAAAA
    AAAAAAVQSwECLQMtAAAAAAAAACEAT+kAKpgAAACYAAAABQAAAAAAAAAAAAAAgAEAAAAAYy5ucHlQSwECLQMtAAAAAAAAACEA5MgGYLAAAACwAAAA
    CwAAAAAAAAAAAAAAgAHPAAAAZm9ydHJhbi5ucHlQSwECLQMtAAAAAAAAACEACOHR+LAAAACwAAAABwAAAAAAAAAAAAAAgAG8AQAAYmlnLm5weVBL
    BQYAAAAAAwADAKEAAAClAgAAAAA=`),
  'zip64.npz': bytesOf(`
    UEsDBC0AAAAIAAAAIQBP6QAq//////////8FABQAYy5ucHkBABAAmAAAAAAAAABVAAAAAAAAAJvsF+obEMnIUMZQrZ6SWpxcpG6loG6TZqKuo6Ce
    ll9UUpSYF59flJIKEndLzClOBYoXZyQWpAL5GkY6CsaaOgq1CmQDLgYwaLAHEg5ABMQNQLzAAQBQSwMELQAAAAgAAAAhAOTIBmD//////////wsA
    FABmb3J0cmFuLm5weQEAEACwAAAAAAAAAFcAAAAAAAAAm+wX6hsQychQxlCtnpJanFykbqWgbpNmoa6joJ6WX1RSlJgXn1+UkgoSDykqTQUKF2ck
    FqQCuRpGOgrGmjoKtQrkAy4GFMDhAKE/2ENoASifAUqLOAAAUEsDBC0AAAAIAAAAIQAI4dH4//////////8HABQAYmlnLm5weQEAEACwAAAAAAAA
    AFQAAAAAAAAAm+wX6hsQychQxlCtnpJanFykbqWgbpdpoa6joJ6WX1RSlJgXn1+UkgoSd0vMKU4FihdnJBakAvkaRjoKxpo6CrUKZAMuBlTACKWZ
    oDQzlGaB0qwAUEsBAi0DLQAAAAgAAAAhAE/pACr//////////wUAFAAAAAAAAAAAAIABAAAAAGMubnB5AQAQAJgAAAAAAAAAVQAAAAAAAABQSwEC
    LQMtAAAACAAAACEA5MgGYP//////////CwAcAAAAAAAAAAAAgAH/////Zm9ydHJhbi5ucHkBABgAsAAAAAAAAABXAAAAAAAAAIwAAAAAAAAAUEsB
    Ai0DLQAAAAgAAAAhAAjh0fj//////////wcAHAAAAAAAAAAAAIAB/////2JpZy5ucHkBABgAsAAAAAAAAABUAAAAAAAAACABAAAAAAAAUEsGBiwA
    AAAAAAAALQAtAAAAAAAAAAAAAwAAAAAAAAADAAAAAAAAAO0AAAAAAAAArQEAAAAAAABQSwYHAAAAAJoCAAAAAAAAAQAAAFBLBQYAAAAAAwADAO0A
    AACtAQAAAAA=`),
  't.safetensors': bytesOf(`
    kAEAAAAAAAB7Il9fbWV0YWRhdGFfXyI6eyJmb3JtYXQiOiJucCJ9LCJpNjQiOnsiZHR5cGUiOiJJNjQiLCJzaGFwZSI6WzJdLCJkYXRhX29mZnNl
    dHMiOlswLDE2XX0sImY2NCI6eyJkdHlwZSI6IkY2NCIsInNoYXBlIjpbMiwzXSwiZGF0YV9vZmZzZXRzIjpbMTYsNjRdfSwiYmYxNiI6eyJkdHlw
    ZSI6IkJGMTYiLCJzaGFwZSI6WzIsM10sImRhdGFfb2Zmc2V0cyI6WzY0LDc2XX0sImU0bTMiOnsiZHR5cGUiOiJGOF9FNE0zIiwic2hhcGUiOlsy
    LDNdLCJkYXRhX29mZnNldHMiOls3Niw4Ml19LCJlNW0yIjp7ImR0eXBlIjoiRjhfRTVNMiIsInNoYXBlIjpbMiwzXSwiZGF0YV9vZmZzZXRzIjpb
    ODIsODhdfSwic2NhbGFyIjp7ImR0eXBlIjoiVTgiLCJzaGFwZSI6W10sImRhdGFfb2Zmc2V0cyI6Wzg4LDg5XX19ICAgICAg+/////////////9/
    AAAAAAAAAAAAAAAAAAAAAAAA+L8AAAAAAAAAQAAAAAAAAAhAAAAAAAAA0D8AAAAAAAB8wAAAwL8AQEBAgD7gwwC8QEQo/gC+QEI03wc=`),
};

const fileOf = (path) => ({ path, span: startOf('contract.fkc.md') });

function read(path, name, bytes = FILES[path]) {
  const done = capture(() => {
    const { shape, read } = openTensor(bytes, fileOf(path), name);
    return { shape, values: [...read()] };
  });
  return done.ok ? done.value : done.diagnostics[0].message;
}

it.each(['stored.npz', 'zip64.npz'])('reads each order and byte order from %s', (path) => {
  for (const name of ['c', 'fortran', 'big'])
    expect(read(path, name)).toEqual({ shape: [2, 3], values: [0, 1, 2, 3, 4, 5] });
});

it('reads the dtypes of safetensors, and passes over its metadata', () => {
  for (const name of ['bf16', 'f64', 'e4m3', 'e5m2'])
    expect(read('t.safetensors', name)).toEqual({ shape: [2, 3], values: [0, -1.5, 2, 3, 0.25, -448] });
  expect(read('t.safetensors', 'i64')).toEqual({ shape: [2], values: [-5, 2 ** 31 - 1] });
  expect(read('t.safetensors', 'scalar')).toEqual({ shape: [], values: [7] });
  expect(read('t.safetensors', '__metadata__')).toMatch(/has no tensor `__metadata__`. It holds `i64`, /);
});

function safetensors(header, data = new Uint8Array(8)) {
  const text = strToU8(typeof header === 'string' ? header : JSON.stringify(header));
  return new Uint8Array([...new Uint8Array(BigUint64Array.of(BigInt(text.length)).buffer), ...text, ...data]);
}
const entry = (changes) => safetensors({ x: { dtype: 'F32', shape: [2], data_offsets: [0, 8], ...changes } });
const X = writeNpy('F32', [2], [1, 2]);
const flipped = (bytes, at) => bytes.map((byte, i) => (i === at ? byte ^ 1 : byte));

it.each([
  ['t.npz', new Uint8Array(), 'is empty'],
  ['t.npz', X, 'Name it .npy'],
  ['t.npz', strToU8('x,y'), 'is not a zip archive'],
  ['t.npz', FILES['stored.npz'].slice(0, 400), 'is cut off'],
  ['t.npz', zipSync({ 'model/data.pkl': X }), '`torch.save`'],
  ['t.npz', zipSync({ 'x.npy': X.slice(0, -1) }), 'has an array `x` that is cut off'],
  ['t.npz', flipped(zipSync({ 'x.npy': X }, { level: 0 }), 30 + 5 + 129), 'has an array `x` that is damaged'],
  ['t.npz', zipSync({ 'X.npy': X }), 'Did you mean `X`?'],
  ['t.safetensors', strToU8('version https://git-lfs.github.com/spec/v1'), 'Git LFS'],
  ['t.safetensors', strToU8('<!DOCTYPE html><html>'), 'web page'],
  ['t.safetensors', strToU8('some other format'), 'another format'],
  ['t.safetensors', FILES['t.safetensors'].slice(0, 40), 'cut off in its header'],
  ['t.safetensors', safetensors('{"x": '), 'not JSON'],
  ['t.safetensors', entry({ shape: [-2] }), 'no valid'],
  ['t.safetensors', entry({ dtype: 'C64' }), 'dtype `C64`'],
  ['t.safetensors', entry({ shape: [3] }), 'takes 8 bytes'],
  ['t.safetensors', entry({ data_offsets: [4, 12] }), 'cut off'],
])('names the cause: %s, %#', (path, bytes, cause) => {
  expect(read(path, 'x', bytes)).toContain(cause);
});

it('neither throws on a damaged file, nor reads other numbers from a zip', () => {
  const edit = fc.tuple(fc.nat(), fc.oneof(fc.constantFrom(0, 1, 255), fc.nat(255)));
  const damage = fc.tuple(
    fc.constantFrom(...Object.keys(FILES)),
    fc.array(edit, { maxLength: 4 }),
    fc.option(fc.nat(), { freq: 2 }),
  );
  const survives = ([path, edits, cut]) => {
    const bytes = FILES[path].slice(0, cut === null ? undefined : cut % FILES[path].length);
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    const archive = capture(() => openArchive(bytes, fileOf(path)));
    for (const name of archive.ok ? archive.value.keys() : []) {
      const found = read(path, name, bytes);
      if (typeof found !== 'string' && path.endsWith('.npz')) expect(found.values).toEqual([0, 1, 2, 3, 4, 5]);
    }
  };
  fc.assert(fc.property(damage, survives), { seed: 1, numRuns: 3000 });
});
