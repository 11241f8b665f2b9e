import { createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Option } from 'commander';
import type { Definition } from '../command.js';
import { repeated } from '../options.js';
import { counted } from '../views/text.js';
import { checkWritable } from '../writable.js';

interface Flags {
  out?: string;
  only?: keyof typeof outcomes;
  type?: string[];
  json?: boolean;
  store?: string;
}

const outcomes = { passed: true, failed: false, unknown: null };

export const exportCommand: Definition<Flags> = {
  usage: 'export',
  summary: 'Write the stored runs as JSON Lines, which `import` can read back',
  examples: [
    'export > traces.jsonl',
    'export --only failed --out failures.jsonl.gz',
    'export --type unwanted-write-3f9a1c --out regressions.jsonl',
  ],
  options: () => [
    new Option(
      '--out <file>',
      'write to this file, gzipped if its name ends in .gz (default: standard output)',
    ),
    new Option('--only <outcome>', 'export only the runs with this outcome').choices(Object.keys(outcomes)),
    new Option(
      '--type <type>',
      'export the failures of this type, as a set for `prove --regressions`; may be repeated',
    )
      .argParser(repeated)
      .conflicts('only'),
  ],

  async action({ options: { out, only, type, json, store: location }, scope: { signal }, store: open }) {
    const store = await open(); // From here on its file is there.
    const { defaultLocation } = await import('../../platform/store/open-backend.js');
    if (out && out !== '-')
      await checkWritable(out, { path: location ?? defaultLocation(), name: 'the store itself' });
    async function read(): Promise<AsyncIterable<string> | Iterable<string>> {
      if (type) {
        const { regressionLines } = await import('../../prove/gate/regression-set.js');
        return regressionLines(store, type);
      }
      const { exportTraces } = await import('../../traces/import.js');
      return exportTraces(store, only && { passed: outcomes[only] });
    }
    const all = await read();
    let trajectories = 0;
    async function* lines(): AsyncIterable<string> {
      for await (const line of all) {
        trajectories++;
        yield line;
      }
    }

    if (out && out !== '-') {
      const stages = [
        Readable.from(lines()),
        ...(out.endsWith('.gz') ? [createGzip()] : []),
        createWriteStream(out, { mode: 0o600 }),
      ];
      await pipeline(stages, { signal });
      return {
        json: { trajectories, out },
        text: `Wrote ${counted(trajectories, 'run')} to ${out}.`,
      };
    }
    if (json) {
      // One JSON value: an array, which import reads too.
      const traces: unknown[] = [];
      for await (const line of all) traces.push(JSON.parse(line));
      return { json: traces, text: '' };
    }
    await pipeline(lines(), process.stdout, { signal, end: false }).catch((error) => {
      if (error.code !== 'EPIPE') throw error;
    });
    return { json: null, text: '' };
  },
};
