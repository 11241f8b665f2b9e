import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch, scratchStore } from '../../../support/scratch.js';
import { edgeSuite } from './edge-suite.js';

edgeSuite(() => join(scratch(), 'store.db'));

it.runIf(existsSync('/proc/locks'))(
  'keeps its lock on the file when this process opens it again',
  async () => {
    const location = join(scratch(), 'store.db');
    const locks = () => readFileSync('/proc/locks', 'utf8').split(`:${statSync(location).ino} `).length - 1;
    await (await scratchStore({ location })).lessons.list();
    const held = locks();
    await (await scratchStore({ location })).lessons.list();
    expect([held > 0, locks()]).toEqual([true, held]);
  },
);
