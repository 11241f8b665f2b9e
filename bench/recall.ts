// Times recall among many lessons against an exact scan of the same real embeddings, and scores what it finds.
// The lessons and queries are distinct runs of eight words from the public data, embedded once and kept in the cache.
// Usage: npm run build && npx tsx bench/recall.ts [lessons = 100000] [data folder = ../shared/data]
// It makes 200 queries, embedded by MiniLM, and does not count the time to embed them.
// Beside the figure in docs/results.md, among 1,000 and 100,000 lessons: the exact scan's p95 was 1.1 and 89 ms,
// that of recall by words alone 2.0 and 12 ms, and recall@10 by meaning 0.996 and 0.994.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { fingerprint } from '../src/core/json.js';
import { approved } from '../src/core/lesson.js';
import { seededRandom, shuffled } from '../src/core/random.js';
import { toScope } from '../src/core/scope.js';
import { recallLessons } from '../src/lessons/recall/index.js';
import { buildOnce, cachePath } from '../src/platform/files/cache.js';
import { namedEmbedder } from '../src/platform/models/embedding/index.js';
import { openStore } from '../src/platform/store/open-store.js';

const [most, data] = [Number(process.argv[2] ?? 100_000), process.argv[3] ?? '../shared/data'];
const [queries, size, top] = [200, 384, 10];
const embedder = namedEmbedder('local');

function phrases(count: number): string[] {
  const found = new Set<string>();
  for (const name of readdirSync(data, { recursive: true, encoding: 'utf8' }).sort()) {
    if (!/\.jsonl?(?:\.gz)?$/.test(name)) continue;
    const bytes = readFileSync(join(data, name));
    const text = (name.endsWith('.gz') ? gunzipSync(bytes) : bytes).toString();
    for (const [phrase] of text.matchAll(/(?<= )(?:[A-Za-z\d][a-z\d'-]*[,.]? ){8}/g)) found.add(phrase);
  }
  if (found.size < count) throw new Error(`${data} has only ${found.size} phrases.`);
  return shuffled(seededRandom(1), [...found]).slice(0, count);
}

const texts = phrases(queries + most);
const file = cachePath('bench', `${fingerprint([embedder.name, texts], 12)}.f32`);
await buildOnce(file, toScope(), async (draft) => {
  const vectors = await embedder.embed(texts, toScope());
  writeFileSync(draft, Buffer.concat(vectors.map(({ buffer }) => Buffer.from(buffer))));
});
const all = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
const vectorAt = (at: number): Float32Array => all.subarray(at * size, (at + 1) * size);

/** The quickest plain way: all the floats in one array in memory. */
function exactScan(query: Float32Array, count: number): string[] {
  const best: { at: number; cosine: number }[] = [];
  for (let at = queries, place = queries * size; at < queries + count; at++) {
    let cosine = 0;
    for (let part = 0; part < size; part++) cosine += (all[place++] as number) * (query[part] as number);
    if (cosine <= (best[top - 1]?.cosine ?? -1)) continue;
    best.push({ at, cosine });
    best.sort((a, b) => b.cosine - a.cosine).splice(top);
  }
  return best.map(({ at }) => `${at}`);
}

async function timed(work: (at: number) => unknown): Promise<{ median: number; p95: number }> {
  const times: number[] = [];
  for (let at = -20; at < queries; at++) {
    const start = performance.now();
    await work(Math.abs(at));
    if (at >= 0) times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return { median: Number(times[queries * 0.5]?.toFixed(1)), p95: Number(times[queries * 0.95]?.toFixed(1)) };
}

async function measure(count: number, location: string): Promise<void> {
  const writer = await openStore({ location, blocking: true });
  const entries = [];
  for (let at = queries; at < queries + count; at++) {
    const lesson = await writer.lessons.add(`${at}`, {
      rule: texts[at] ?? '',
      evidence: [],
      author: 'person',
      status: 'active',
    });
    entries.push({ lesson, vector: vectorAt(at) });
  }
  await writer.vectors.put(embedder.name, entries);
  await writer.close();

  const store = await openStore({ location }); // On a worker thread, as in a host.
  let found = 0;
  for (let at = 0; at < queries; at++) {
    const near = await store.vectors.nearest(embedder.name, vectorAt(at), {
      limit: top,
      floor: -1,
      statuses: approved,
    });
    found += exactScan(vectorAt(at), count).filter((id) => near.some((lesson) => lesson.id === id)).length;
  }
  const exact = await timed((at) => exactScan(vectorAt(at), count));
  const fused = await timed((at) =>
    recallLessons(store, texts[at] ?? '', { meaning: { embedder: embedder.name, vector: vectorAt(at) } }),
  );
  const words = await timed((at) => recallLessons(store, texts[at] ?? ''));
  await store.close();
  console.log(
    `${count} lessons: recall@${top} ${(found / queries / top).toFixed(3)}; p95 is ${(fused.p95 / exact.p95).toFixed(2)} of the exact scan's. In ms:`,
  );
  console.table({ 'exact scan': exact, 'recall, by words and meaning': fused, 'recall, by words': words });
}

const folder = mkdtempSync(join(tmpdir(), 'unrepeat-bench-'));
try {
  for (const count of new Set([Math.min(1000, most), most]))
    await measure(count, join(folder, `${count}.db`));
} finally {
  rmSync(folder, { recursive: true });
}
