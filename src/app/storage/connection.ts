import { openDB, type DBSchema, type IDBPDatabase } from 'idb';

/** Makes a way to reach a database, which opens it when first asked, and again after a failure or a close. */
export function connector<Stores extends DBSchema>(
  name: string,
  version: number,
  upgrade: (database: IDBPDatabase<Stores>) => void,
): () => Promise<IDBPDatabase<Stores>> {
  let connection: Promise<IDBPDatabase<Stores>> | undefined;
  const forget = (): void => void (connection = undefined);
  return async () => {
    connection ??= openDB<Stores>(name, version, {
      upgrade,
      // A newer Assay in another tab cannot upgrade the database until this one lets go.
      blocking: () => void connection?.then((database) => database.close()).then(forget),
      terminated: forget,
    });
    connection.catch(forget);
    return connection;
  };
}
