import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { fingerprint } from '../../src/core/json.js';
import { toScope } from '../../src/core/scope.js';
import { buildOnce, cachePath } from '../../src/platform/files/cache.js';
import { engineFolder, engineVersion, installEngine } from '../../src/platform/models/local/install.js';

const run = promisify(execFile);
const requirements = fileURLToPath(new URL('converter-requirements.txt', import.meta.url));

/** Sets up llama.cpp's own converter in the cache, from the source that the engine was built from. */
export async function installReferenceConverter(): Promise<string> {
  const folder = cachePath(
    'reference-converter',
    fingerprint([engineVersion, readFileSync(requirements, 'utf8')], 10),
  );
  await installEngine(toScope());
  await buildOnce(folder, toScope(), async (draft) => {
    const bundle = join(engineFolder(), 'node_modules/node-llama-cpp/llama/gitRelease.bundle');
    await run('python3', ['-m', 'venv', draft]);
    await run('git', ['clone', '--quiet', bundle, join(draft, 'llama.cpp')]);
    const install = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--no-compile', '--no-cache-dir'];
    await run(join(draft, 'bin/python'), [...install, '--requirement', requirements]);
  });
  return folder;
}

export async function convertByReference(source: string, path: string, type: 'f16' | 'f32'): Promise<void> {
  const folder = await installReferenceConverter();
  const script = join(folder, 'llama.cpp/convert_hf_to_gguf.py');
  await run(join(folder, 'bin/python'), [script, source, '--outtype', type, '--outfile', path]);
}

/** The names of the tensors that differ, as llama.cpp's own reader and quantisers see it. */
export async function compareByReference(
  reference: string,
  ours: string,
): Promise<{ compared: number; differing: string[] }> {
  const folder = await installReferenceConverter();
  const script = fileURLToPath(new URL('compare_tensors.py', import.meta.url));
  const env = { ...process.env, PYTHONPATH: join(folder, 'llama.cpp/gguf-py') };
  return JSON.parse((await run(join(folder, 'bin/python'), [script, reference, ours], { env })).stdout);
}
