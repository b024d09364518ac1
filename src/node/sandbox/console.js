// Gives a reference a `console` that keeps its first lines, and evaluates to what it has kept. Both sandboxes run this
// text in the reference's own realm, before the reference, and trust nothing in the result: see verify/reference.ts.
(() => {
  'use strict';
  const MOST = { lines: 100, characters: 400, items: 32, depth: 2 };
  /** Holds only primitives, so that it is safe to read from outside. */
  const kept = { __proto__: null, text: '', dropped: 0 };
  let count = 0;

  function show(value, depth) {
    if (typeof value === 'string') return depth === 0 ? value : JSON.stringify(value.slice(0, MOST.characters));
    if (typeof value !== 'object' || value === null || value instanceof Error)
      return Object.is(value, -0) ? '-0' : String(value);
    const isList = Symbol.iterator in value;
    if (depth > MOST.depth) return isList ? '[…]' : '{…}';
    const parts = [];
    for (const item of isList ? value : Object.keys(value)) {
      if (parts.length === MOST.items) {
        parts.push(value.length > MOST.items ? `… ${value.length - MOST.items} more` : '…');
        break;
      }
      parts.push(isList ? show(item, depth + 1) : `${item}: ${show(value[item], depth + 1)}`);
    }
    return isList ? `[${parts.join(', ')}]` : `{ ${parts.join(', ')} }`;
  }

  function log(...values) {
    if (count >= MOST.lines) return void kept.dropped++;
    let text = '(a value that cannot be shown)';
    try {
      text = values.map((value) => show(value, 0)).join(' ');
    } catch {
      // Logging must not change what the reference does.
    }
    for (const line of text.split(/\r?\n/)) {
      if (count++ >= MOST.lines) kept.dropped++;
      else kept.text += line.length > MOST.characters ? `${line.slice(0, MOST.characters)}…\n` : `${line}\n`;
    }
  }

  const logging = ['log', 'info', 'debug', 'warn', 'error', 'dir', 'table'];
  for (const name of Object.keys(console)) console[name] = logging.includes(name) ? log : () => {};
  return kept;
})();
