// Kills `import` and `learn` with SIGKILL at seeded moments, and checks that the store is sound and resumes.
// Usage: npm run build && npx tsx bench/kills.ts [kills = 50] [postgres://…]
import { join } from 'node:path';
import { type Kill, kills } from './killing.js';
import { scratchStores } from './scratch-stores.js';
import { writeShortTraces } from './short-traces.js';

const [count = '50', postgres] = process.argv.slice(2);
const { folder, next, remove } = scratchStores(postgres);
const all: Kill[] = [];
try {
  await writeShortTraces(join(folder, 'traces.jsonl'), 3000);
  for await (const kill of kills(join(folder, 'traces.jsonl'), next, Number(count))) all.push(kill);
} finally {
  await remove();
}
console.table(all);
const whole = all.filter(({ sound, same }) => sound && same).length;
console.log(`${whole} of ${all.length} kills left a sound store that resumed to the same result.`);
process.exitCode = whole === all.length ? 0 : 1;
