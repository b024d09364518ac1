// The engine's half of the sandbox: see frames.ts.
import { transfer } from 'comlink';
import type { CallReference, ReferenceReply } from '../verify/reference.ts';
import { readReply } from './reply.ts';

export interface Sandboxes {
  openSandbox(id: number, port: MessagePort): unknown;
  closeSandbox(id: number, answered: boolean): unknown;
}

export function sandboxedReference(page: Sandboxes): CallReference {
  let calls = 0;
  return async (call, signal) => {
    signal?.throwIfAborted();
    const id = calls++;
    const { port1: port, port2: guest } = new MessageChannel();
    const ended = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let answered = false;
    try {
      page.openSandbox(id, transfer(guest, [guest]));
      port.postMessage(call);
      return await new Promise<ReferenceReply>((resolve, reject) => {
        port.onmessage = port.onmessageerror = ({ data }) => {
          answered = true;
          resolve(readReply(data, call));
        };
        const message = `The reference did not return within ${call.timeLimitMs / 1000} s, and was stopped. Look for an endless loop, or use a smaller case.`;
        timer = setTimeout(() => resolve({ ok: false, message, stopped: true }), call.timeLimitMs);
        signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
      });
    } finally {
      clearTimeout(timer);
      ended.abort();
      port.close();
      page.closeSandbox(id, answered);
    }
  };
}
