// Decisions in memory, in front of the host's store. Whatever goes wrong with the store is a warning and a miss.
import { z } from 'zod';
import { median } from '../timing/statistics.ts';
import { ENTRY, ENTRY_VERSION, KEPT, type Entry } from './entry.ts';
import type { Policy } from './policy.ts';
import { idOf } from './space.ts';
import type { CacheStore } from './types.ts';

const DAY_MS = 86_400_000;
/** An entry from further in the future than this would outlive its days, so it counts as expired. */
const SKEW_MS = 300_000;
/** All that an entry of any version must have, so that it can be aged. */
const STAMP = z.object({ version: z.number(), search: z.object({ at: z.number() }) });

export interface CacheHit {
  entry: Entry;
  /** The data on which this process has seen the winner to be right. */
  validated: Set<string>;
  /** Its latest times over the baseline's. */
  ratios: number[];
}

export interface CacheKeys {
  key: string;
  /** What an entry for the same problem was stored under while keys still covered comments. */
  formerKey?: string;
}

/** How one call uses the cache. */
export interface CacheAccess {
  policy: Policy;
  warn(message: string): void;
}

export const isBanned = ({ banned, winner }: Entry): boolean => banned.includes(idOf(winner));

export class TuningCache {
  /** The least recently used first. */
  private readonly memory = new Map<string, CacheHit>();

  constructor(
    private readonly store?: CacheStore,
    private readonly now: () => number = () => Date.now(),
  ) {}

  private async get(key: string, access: CacheAccess): Promise<CacheHit | null> {
    const hit = this.memory.get(key);
    if (hit && this.isFresh(hit.entry.search.at, access.policy)) return this.hold(hit, access.policy);
    this.memory.delete(key);
    const value = await this.guarded('read', access, (store) => store.get(key));
    if (value === undefined) return null;
    const { data: entry } = ENTRY.safeParse(value);
    if (entry?.key !== key) {
      const newer = (STAMP.safeParse(value).data?.version ?? 0) > ENTRY_VERSION;
      access.warn(`A cached decision ${newer ? 'is from a newer Assay' : 'is damaged'}, and was not used.`);
      return null;
    }
    const fresh = this.isFresh(entry.search.at, access.policy);
    return fresh ? this.hold({ entry, validated: new Set(), ratios: [] }, access.policy) : null;
  }

  /** An entry under the former key moves to the present one. */
  async find({ key, formerKey }: CacheKeys, access: CacheAccess): Promise<CacheHit | null> {
    const hit = await this.get(key, access);
    const former = hit || !formerKey ? null : await this.get(formerKey, access);
    if (!former) return hit;
    this.memory.delete(formerKey!);
    const moved = { ...former, entry: { ...former.entry, key } };
    await this.set(moved, access);
    return moved;
  }

  async set(hit: CacheHit, access: CacheAccess): Promise<void> {
    const { entry } = this.hold(hit, access.policy);
    await this.guarded('written', access, async (store) => {
      await store.set(entry.key, entry);
      const ages = (await store.entries()).map(([key, value]) => ({ key, at: STAMP.safeParse(value).data?.search.at }));
      const fresh = ages.filter(
        ({ key, at }) => key !== entry.key && at !== undefined && this.isFresh(at, access.policy),
      );
      const newest = fresh.sort((a, b) => b.at! - a.at!).slice(0, access.policy.cacheEntries - 1);
      const kept = new Set([entry.key, ...newest.map(({ key }) => key)]);
      const dropped = ages.map(({ key }) => key).filter((key) => !kept.has(key));
      if (dropped.length > 0) await store.delete(dropped);
    });
  }

  /** Notes the winner's time over the baseline's, from one pair. True if that bans it. */
  async record(hit: CacheHit, ratio: number, access: CacheAccess): Promise<boolean> {
    const { banWindow, banRatio } = access.policy;
    const { winner, baseline, banned, key } = hit.entry;
    const current = this.memory.get(key) === hit && !isBanned(hit.entry);
    if (!current || idOf(winner) === idOf(baseline) || !(ratio > 0 && ratio < Infinity)) return false;
    hit.ratios = [...hit.ratios, ratio].slice(-banWindow);
    if (hit.ratios.length < banWindow || median(hit.ratios) <= banRatio) return false;
    hit.entry = { ...hit.entry, banned: [...banned, idOf(winner)].slice(-KEPT) };
    await this.set(hit, access);
    return true;
  }

  async clear(): Promise<void> {
    this.memory.clear();
    await this.store?.delete((await this.store.entries()).map(([key]) => key));
  }

  private isFresh(at: number, { cacheDays }: Policy): boolean {
    const age = this.now() - at;
    return age >= -SKEW_MS && Math.max(0, age) < cacheDays * DAY_MS;
  }

  private hold(hit: CacheHit, { cacheEntries }: Policy): CacheHit {
    this.memory.delete(hit.entry.key);
    this.memory.set(hit.entry.key, hit);
    for (const key of this.memory.keys()) {
      if (this.memory.size <= cacheEntries) break;
      this.memory.delete(key);
    }
    return hit;
  }

  private async guarded<T>(
    verb: string,
    { warn }: CacheAccess,
    work: (store: CacheStore) => Promise<T>,
  ): Promise<T | void> {
    try {
      return this.store && (await work(this.store));
    } catch (thrown) {
      warn(`The tuning cache could not be ${verb}: ${thrown instanceof Error ? thrown.message : String(thrown)}`);
    }
  }
}
