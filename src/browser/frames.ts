// The page's half of the sandbox. A reference runs in a new Worker inside a frame that has no origin, and so no storage
// and no page, and whose policy allows no network. The page only hands over a port: tensors never pass through it.
import FRAME from './frame.html?raw';
import GUEST from './guest.js?raw';
// eslint-disable-next-line no-restricted-imports -- Plain text with nothing of Node's, which Node's sandbox reads as a file.
import CONSOLE from '../node/sandbox/console.js?raw';
// eslint-disable-next-line no-restricted-imports -- The same.
import RANDOM from '../node/sandbox/random.js?raw';

/** guest.js is given the value of console.js as `logged`, and that of random.js as `seeded`. */
const SCRIPT = `'use strict';\nconst logged = ${CONSOLE}\nconst seeded = ${RANDOM}\n${GUEST}`;

interface Frame {
  element: HTMLIFrameElement;
  loaded: Promise<unknown>;
}

const busy = new Map<number, Frame>();

/** A frame takes far longer to start than a Worker does, so one is kept. */
let idle: Frame | undefined;

function createFrame(): Frame {
  const element = document.createElement('iframe');
  element.sandbox.add('allow-scripts');
  element.hidden = true;
  element.srcdoc = FRAME;
  const loaded = new Promise((resolve) => element.addEventListener('load', resolve, { once: true }));
  document.body.append(element);
  return { element, loaded };
}

/** Starts a Worker that answers one call on `port`. */
export function openSandbox(id: number, port: MessagePort): void {
  const frame = idle ?? createFrame();
  idle = undefined;
  busy.set(id, frame);
  void frame.loaded.then(() => frame.element.contentWindow?.postMessage(SCRIPT, '*', [port]));
}

/** Ends the Worker. A frame that gave no answer may have crashed, and is not used again. */
export function closeSandbox(id: number, answered: boolean): void {
  const frame = busy.get(id);
  busy.delete(id);
  if (!answered || idle) return frame?.element.remove();
  frame?.element.contentWindow?.postMessage(null, '*');
  idle = frame;
}

export function closeAllSandboxes(): void {
  for (const id of busy.keys()) closeSandbox(id, false);
}
