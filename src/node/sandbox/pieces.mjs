// Arrays cross between the two processes in pieces. In one message, each side would hold several copies of them all.

/** Elements in a message. */
const PIECE = 2 ** 17;

function isZero({ buffer, byteOffset, byteLength }) {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  return bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1));
}

/**
 * Sends `head`, and the arrays with it and after it. Each message has `pieces`, and the last has `last`. The receiver's
 * arrays start as zeros, so those are not sent. It resolves early if the other process has gone.
 */
export async function sendInPieces(channel, head, arrays) {
  let message = { ...head, pieces: [] };
  let count = 0;
  const flush = (last) => new Promise((resolve) => channel.send({ ...message, last }, resolve));
  for (const [name, array] of arrays) {
    for (let at = 0; at < array.length; at += PIECE) {
      const values = array.subarray(at, at + PIECE);
      if (isZero(values)) continue;
      if (count >= PIECE) {
        if (await flush(false)) return;
        message = { pieces: [] };
        count = 0;
      }
      message.pieces.push({ name, at, values });
      count += values.length;
    }
  }
  await flush(true);
}

/** Puts a message's pieces into the arrays of their names. */
export function receivePieces({ pieces }, arrays) {
  for (const { name, at, values } of pieces) arrays.get(name).set(values, at);
}
