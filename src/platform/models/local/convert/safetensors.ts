import { open, stat } from 'node:fs/promises';
import { z } from 'zod';
import { UsageError } from '../../../../core/errors.js';
import { fromHalf } from './precision.js';

export interface StoredTensor {
  name: string;
  shape: readonly number[];
  /** `count` values, starting with number `from`. */
  read(from: number, count: number): Promise<Float32Array>;
}

const largestHeader = 100e6;
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(z.int().nonnegative()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int().nonnegative()]),
});

const numberTypes = new Map<string, { width: number; decode(bytes: ArrayBuffer): Float32Array }>([
  ['F32', { width: 4, decode: (bytes) => new Float32Array(bytes) }],
  ['F16', { width: 2, decode: (bytes) => new Float32Array(new Uint16Array(bytes)).map(fromHalf) }],
  ['BF16', { width: 2, decode: fromBrainFloats }],
]);

/** Reads and checks the table of a file. The numbers stay on disk until they are asked for. */
export async function readSafetensors(
  path: string,
  wanted: (name: string) => boolean = () => true,
): Promise<StoredTensor[]> {
  const damaged = new UsageError(
    `${path} is cut short or is not a safetensors file. Download it again (in a git clone, run "git lfs pull").`,
  );
  const { size } = await stat(path);
  const length = size < 8 ? Infinity : Number(new DataView(await slice(path, 0, 8)).getBigUint64(0, true));
  if (length > Math.min(size - 8, largestHeader)) throw damaged;
  const table = parseTable(Buffer.from(await slice(path, 8, length)).toString());
  if (!table) throw damaged;
  return Object.entries(table)
    .filter(([name]) => wanted(name))
    .map(
      ([
        name,
        {
          dtype,
          shape,
          data_offsets: [start, end],
        },
      ]) => {
        const type = numberTypes.get(dtype);
        if (!type)
          throw new UsageError(
            `${path} holds ${name} as ${dtype}. Use F32, F16 or BF16 weights, or a GGUF file.`,
          );
        if (8 + length + end > size || end - start !== shape.reduce((a, b) => a * b, type.width))
          throw damaged;
        const read: StoredTensor['read'] = async (from, count) =>
          type.decode(await slice(path, 8 + length + start + from * type.width, count * type.width));
        return { name, shape, read };
      },
    );
}

function parseTable(text: string): Record<string, z.infer<typeof entrySchema>> | undefined {
  try {
    const { __metadata__: _, ...entries } = JSON.parse(text);
    return z.record(z.string(), entrySchema).parse(entries);
  } catch {
    return undefined;
  }
}

async function slice(path: string, position: number, length: number): Promise<ArrayBuffer> {
  const file = await open(path);
  try {
    const bytes = new Uint8Array(length);
    const { bytesRead } = await file.read(bytes, 0, length, position);
    if (bytesRead < length) throw new UsageError(`${path} changed while it was being read. Try again.`);
    return bytes.buffer;
  } finally {
    await file.close();
  }
}

/** A BF16 number is the upper half of a 32-bit float. */
function fromBrainFloats(bytes: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(bytes);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = (halves[i] as number) << 16;
  return new Float32Array(bits.buffer);
}
