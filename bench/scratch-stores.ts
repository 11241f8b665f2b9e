import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

export interface ScratchStores {
  folder: string;
  /** The location of a new, empty store: a SQLite file, or a schema on the server that was named. */
  next(): string;
  remove(): Promise<void>;
}

export function scratchStores(postgres?: string): ScratchStores {
  const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
  const names: string[] = [];
  return {
    folder,
    next() {
      const name = `bench_${process.pid}_${names.length}`;
      names.push(name);
      return postgres ? `${postgres}?schema=${name}` : join(folder, `${name}.db`);
    },
    async remove() {
      rmSync(folder, { recursive: true, force: true });
      if (!postgres) return;
      const pool = new pg.Pool({ connectionString: postgres });
      for (const name of names) await pool.query(`drop schema if exists ${name} cascade`);
      await pool.end();
    },
  };
}
