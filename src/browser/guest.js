// The Worker that one call of a reference runs in. It is included as text, so it is plain JavaScript with no imports.
// The reference shares this realm and may tamper with anything in it, so the caller trusts nothing that is sent back.
/* global logged, seeded */

// The language's own globals, and `console`. A list of what stays also shuts out the APIs that browsers add later.
const KEPT = `AggregateError Array ArrayBuffer BigInt BigInt64Array BigUint64Array Boolean DataView Date Error EvalError
  Float16Array Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator JSON Map Math
  NaN Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set String Symbol SyntaxError TypeError
  URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet console decodeURI
  decodeURIComponent encodeURI encodeURIComponent globalThis isFinite isNaN parseFloat parseInt undefined`.split(/\s+/);

const report = self.reportError.bind(self);
let reported;
self.addEventListener('error', (event) => {
  reported = event;
  event.preventDefault();
});

function removeHostApis() {
  for (let scope = globalThis; scope !== Object.prototype; scope = Object.getPrototypeOf(scope)) {
    for (const name of Object.getOwnPropertyNames(scope)) if (!KEPT.includes(name)) Reflect.deleteProperty(scope, name);
  }
}

/** A syntax error has no stack, but reporting it as uncaught makes the browser say where it is. */
function locate(thrown, url) {
  const frame = thrown.stack?.split(url)[1]?.match(/^:(\d+):(\d+)/);
  if (frame) return { line: Number(frame[1]), column: Number(frame[2]) };
  report(thrown);
  return reported?.filename === url ? { line: reported.lineno, column: reported.colno } : {};
}

function describe(thrown, url) {
  try {
    if (thrown instanceof Error) return { text: `${thrown.name}: ${thrown.message}`, ...locate(thrown, url) };
    return { text: JSON.stringify(thrown) ?? String(thrown) };
  } catch {
    return { text: 'a value that cannot be shown' };
  }
}

/** Makes a name such as `ps.pos` a member of an object. */
function nested(flat) {
  const argument = {};
  for (const [name, value] of Object.entries(flat)) {
    const path = name.split('.');
    const last = path.pop();
    path.reduce((outer, key) => (Object.hasOwn(outer, key) ? outer[key] : (outer[key] = {})), argument)[last] = value;
  }
  return argument;
}

async function answer({ source, exportName, argument: flat, outputs, random }) {
  for (const [name, value] of Object.entries(flat)) if (typeof value === 'object') flat[name] = new Float64Array(value);
  const argument = nested(flat);
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const arrays = outputs.map((name) => flat[name]);
  if (random) argument.random = seeded(...random);
  removeHostApis();
  let kind = 'not-loaded';
  try {
    const module = await import(url);
    if (typeof module[exportName] !== 'function') {
      return { kind: 'no-export', functions: Object.keys(module).filter((name) => typeof module[name] === 'function') };
    }
    kind = 'threw';
    const returnedFalse = (await module[exportName](argument)) === false;
    const held = (name) => name.split('.').reduce((outer, key) => outer?.[key], argument);
    const name = outputs.find((name, index) => held(name) !== arrays[index]);
    return name === undefined ? { kind: 'done', outputs: arrays, returnedFalse } : { kind: 'replaced', name };
  } catch (thrown) {
    return { kind, ...describe(thrown, url) };
  }
}

self.onmessage = ({ ports: [port] }) => {
  port.onmessage = async ({ data: call }) => {
    const reply = await answer(call);
    try {
      port.postMessage({ ...reply, logged: { text: logged.text, dropped: logged.dropped } });
    } catch {
      // The reference detached an output. The caller says so of any reply that it cannot use.
      port.postMessage(null);
    }
  };
};
