// The process in which references run, one ReferenceCall at a time; ../reference.ts says how it is confined.
// It is plain JavaScript because that confinement leaves no room for a TypeScript loader.
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import vm from 'node:vm';
import { receivePieces, sendInPieces } from './pieces.mjs';

const FILE = 'assay:reference';
const FRAME = new RegExp(`^ +at .*${FILE}:(\\d+):(\\d+)`, 'm');
const MAX_MESSAGE_LENGTH = 1000;
/** The parent ends this process at the time limit. This much later it ends itself, in case the parent is gone. */
const GRACE_MS = 5000;
const NEVER_SETTLES = 'The reference never finishes: it waits for a promise that nothing will settle.';

const makeRealm = new vm.Script(readFileSync(new URL('realm.js', import.meta.url), 'utf8'));
const captureConsole = new vm.Script(readFileSync(new URL('console.js', import.meta.url), 'utf8'));
const loadRandom = new vm.Script(readFileSync(new URL('random.js', import.meta.url), 'utf8'));

function clipped(text) {
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

function failure(message, place) {
  return { ok: false, message: clipped(message), ...place };
}

function threw({ thrown, stack }) {
  const frame = FRAME.exec(stack);
  return failure(`The reference threw ${thrown}`, frame && { line: Number(frame[1]), column: Number(frame[2]) });
}

/**
 * A fresh realm that holds the call's argument, with arrays of zeros of the given `lengths`. `arrays` are the realm's own,
 * and `views` are this realm's on the same memory, which the reference cannot tamper with.
 */
function open({ call, lengths }) {
  // DONT_CONTEXTIFY gives an ordinary global object, without which each `Math.exp` would go through an interceptor.
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY, {
    codeGeneration: { strings: false, wasm: false },
    microtaskMode: 'afterEvaluate',
  });
  const logged = captureConsole.runInContext(context);
  const realm = makeRealm.runInContext(context);
  const arrays = new Map([...lengths].map(([name, length]) => [name, realm.allocate(length)]));
  const views = new Map([...arrays].map(([name, { buffer }]) => [name, new Float64Array(buffer)]));
  for (const [name, value] of Object.entries(call.argument)) realm.give(name, arrays.get(name) ?? value);
  return { call, lengths, context, logged, realm, arrays, views };
}

/** The reference's module, and one that imports it and so shows when its top-level `await`s are done. */
async function load(source, context) {
  // The parent has rejected imports already. Without this callback one would reject with an error of this realm.
  const importModuleDynamically = () => Promise.reject('a reference cannot import');
  const module = new vm.SourceTextModule(source, { context, identifier: FILE, importModuleDynamically });
  const importer = new vm.SourceTextModule('import "reference"; export var done = true;', { context });
  await module.link(importModuleDynamically);
  await importer.link(() => module);
  return { module, importer };
}

/** All of the reference's code runs in here, synchronously: its context has no timers, only promise jobs. */
function execute({ call, lengths, context, realm, arrays, views }, { module, importer }) {
  const { exportName, outputs, random } = call;
  if (random) realm.give('random', loadRandom.runInContext(context)(...random));

  void importer.evaluate();
  if (module.status === 'errored') {
    realm.fail(module.error);
    return threw(realm.outcome);
  }
  if (!importer.namespace.done) return failure(NEVER_SETTLES);

  const names = Object.keys(module.namespace);
  if (!names.includes(exportName)) {
    const wanted = exportName === 'default' ? 'default export' : `export \`${exportName}\``;
    const exported = names.map((name) => `\`${name}\``).join(', ') || 'nothing';
    return failure(`The reference has no ${wanted}. It exports ${exported}.`);
  }
  const reference = module.namespace[exportName];
  if (typeof reference !== 'function') return failure(`The reference's export \`${exportName}\` is not a function.`);

  realm.call(reference);
  vm.runInContext('', context); // Runs the context's promise jobs.
  if (!realm.outcome.settled) return failure(NEVER_SETTLES);
  if (realm.outcome.thrown) return { ...threw(realm.outcome), thrown: clipped(realm.outcome.thrown) };

  const replaced = outputs.find(
    (name) => !realm.stillHolds(name, arrays.get(name)) || views.get(name).length !== lengths.get(name),
  );
  if (replaced) return failure(`The reference replaced \`${replaced}\`. It must fill the array that it is given.`);
  const returned = realm.outcome.returnedFalse && { returnedFalse: true };
  return { ok: true, ...returned };
}

async function answer(opened) {
  const { call, context, logged } = opened;
  let reply;
  try {
    const modules = await load(call.source, context);
    const work = () => execute(opened, modules);
    reply = vm.runInNewContext('work()', { work }, { timeout: Math.ceil(call.timeLimitMs) + GRACE_MS });
  } catch (thrown) {
    reply = failure(`The reference could not be run: ${thrown.message}`);
  }
  return { ...reply, logged: { text: logged.text, dropped: logged.dropped } };
}

// Rejections belong to the reference, and those that matter are reported above.
process.on('unhandledRejection', () => {});
/** The call whose arrays are arriving. */
let arriving;
process.on('message', async (message) => {
  const opened = arriving ?? open(message);
  receivePieces(message, opened.views);
  arriving = message.last ? undefined : opened;
  if (arriving) return;
  const reply = await answer(opened);
  // Node looks at rejected promises after this turn, which may run their code. That must count against this call.
  await setImmediate();
  const outputs = reply.ok ? opened.call.outputs.map((name) => [name, opened.views.get(name)]) : [];
  await sendInPieces(process, { reply }, outputs);
});
