// Runs inside a fresh context, before the reference, and evaluates to the functions that process.mjs calls.
// Only code in this file touches the reference's values. If code of the outer realm did, a Proxy or a thenable would be
// handed objects of that realm.
'use strict';
(() => {
  const { apply, defineProperty } = Reflect;
  const asText = String;

  // These could run code after the call has ended.
  for (const name of ['Atomics', 'FinalizationRegistry', 'SharedArrayBuffer', 'WebAssembly']) delete globalThis[name];
  // Node itself calls these: the stack-trace hook, and `then` on the module's promise.
  const fixed = { writable: false, configurable: false };
  defineProperty(globalThis, 'Error', fixed);
  defineProperty(Error, 'prepareStackTrace', { value: undefined, ...fixed });
  Object.freeze(Promise.prototype);

  const argument = {};
  /** Holds only primitives, so that it is safe to read from outside. */
  const outcome = { __proto__: null, settled: false, returnedFalse: false, thrown: '', stack: '' };

  /** By a name such as `ps.pos`, the keys that lead to it in the argument. */
  const paths = { __proto__: null };

  function put(holder, key, value) {
    defineProperty(holder, key, { value, writable: true, enumerable: true, configurable: true });
    return value;
  }

  function describe(thrown) {
    const isPlain = typeof thrown === 'object' && !(thrown instanceof Error);
    return isPlain || typeof thrown === 'string' ? JSON.stringify(thrown) : thrown;
  }

  function fail(thrown) {
    outcome.settled = true;
    outcome.thrown = 'a value that cannot be shown';
    try {
      outcome.thrown = asText(describe(thrown)) || outcome.thrown;
      outcome.stack = asText(thrown?.stack);
    } catch {
      // Describing it threw in turn; what was learned so far stands.
    }
  }

  return {
    outcome,
    fail,
    allocate: (length) => new Float64Array(length),
    give(name, value) {
      const path = name.split('.');
      const last = path.pop();
      const holder = path.reduce(
        (outer, key) => (Object.hasOwn(outer, key) ? outer[key] : put(outer, key, {})),
        argument,
      );
      put(holder, last, value);
      paths[name] = [...path, last];
    },
    async call(reference) {
      try {
        outcome.returnedFalse = (await apply(reference, undefined, [argument])) === false;
        outcome.settled = true;
      } catch (thrown) {
        fail(thrown);
      }
    },
    stillHolds(name, array) {
      try {
        let held = argument;
        for (let i = 0; i < paths[name].length; i++) held = held[paths[name][i]];
        return held === array;
      } catch {
        return false;
      }
    },
  };
})();
