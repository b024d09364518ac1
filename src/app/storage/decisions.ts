// The tuner's cache. It has a database to itself, so that nothing that happens to it can touch the visitor's work.
import type { DBSchema } from 'idb';
import type { CacheStore } from '../../tune/types.ts';
import { connector } from './connection.ts';

interface Stores extends DBSchema {
  decisions: { key: string; value: unknown };
}

const NAME = 'assay-tuning';

/** Every run reads the cache first, so one that does not answer must not hold it up for long. */
const READ_LIMIT_MS = 2000;

const connect = connector<Stores>(NAME, 1, { upgrade: (database) => database.createObjectStore('decisions') });

let made = false;
let overdue = 0;

/** Opening a database makes it, and a visitor who only reads leaves nothing behind. Firefox before 126 cannot tell. */
async function exists(): Promise<boolean> {
  return (made ||= (await indexedDB.databases?.())?.some(({ name }) => name === NAME) ?? true);
}

/** Once one read is late, the next ones fail at once until it ends. */
function promptly<T>(read: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error('the browser’s storage does not answer.'));
    if (overdue > 0) return fail();
    const reading = read();
    const timer = setTimeout(() => {
      overdue++;
      void Promise.allSettled([reading]).then(() => overdue--);
      fail();
    }, READ_LIMIT_MS);
    void reading.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export const decisionStore: CacheStore = {
  get: (key) => promptly(async () => ((await exists()) ? (await connect()).get('decisions', key) : undefined)),

  async set(key, value) {
    await (await promptly(connect)).put('decisions', value, key);
  },

  async delete(keys) {
    if (keys.length === 0) return;
    const { store, done } = (await promptly(connect)).transaction('decisions', 'readwrite');
    await Promise.all([...keys.map((key) => store.delete(key)), done]);
  },

  async entries() {
    if (!(await promptly(exists))) return [];
    const { store } = (await promptly(connect)).transaction('decisions');
    const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
    return keys.map((key, i) => [key, values[i]]);
  },
};
