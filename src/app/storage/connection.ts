import { openDB, type DBSchema, type IDBPDatabase, type OpenDBCallbacks } from 'idb';

/** Makes a way to reach a database, which opens it when first asked, and again after a failure or a close. */
export function connector<Stores extends DBSchema>(
  name: string,
  version: number,
  callbacks: Pick<OpenDBCallbacks<Stores>, 'upgrade' | 'blocked'>,
): () => Promise<IDBPDatabase<Stores>> {
  let connection: Promise<IDBPDatabase<Stores>> | undefined;
  const forget = (): void => void (connection = undefined);
  return async () => {
    connection ??= openDB<Stores>(name, version, {
      ...callbacks,
      // A newer Assay in another tab cannot upgrade the database until this one lets go.
      blocking: () => void connection?.then((database) => database.close()).then(forget),
      terminated: forget,
    });
    connection.catch(forget);
    return connection;
  };
}
