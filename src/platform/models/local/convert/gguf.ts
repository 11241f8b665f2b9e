import { open } from 'node:fs/promises';
import { type Encoding, encode } from './precision.js';

/** A bare number is an unsigned 32-bit integer. */
export type Value =
  | string
  | boolean
  | number
  | { float: number }
  | { strings: readonly string[] }
  | { integers: readonly number[] }
  | { floats: readonly number[] };

/** Keys without a value are left out. */
export type Metadata = Record<string, Value | undefined>;

export interface Tensor {
  name: string;
  /** Outermost dimension first, as in PyTorch. */
  shape: readonly number[];
  encoding: Encoding;
  /** In order, a whole number of rows at a time. */
  values(): AsyncIterable<Float32Array> | Iterable<Float32Array>;
}

const alignment = 32;
const typeCodes = { unsigned: 4, integer: 5, float: 6, boolean: 7, string: 8, array: 9 };

/** Writes GGUF version 3, holding one piece of one tensor in memory. A throw from `written` stops it. */
export async function writeGguf(
  path: string,
  metadata: Metadata,
  tensors: readonly Tensor[],
  written: (done: number, total: number) => void = () => {},
): Promise<void> {
  const total = tensors.reduce((sum, tensor) => sum + sizeOf(tensor), 0);
  const file = await open(path, 'w');
  try {
    const head = header(metadata, tensors);
    await file.writeFile(Buffer.concat([head, padding(head.length)]));
    let done = 0;
    for (const tensor of tensors) {
      for await (const values of tensor.values()) {
        const bytes = encode(values, tensor.encoding);
        await file.writeFile(bytes);
        done += bytes.length;
        written(done, total);
      }
      await file.writeFile(padding(sizeOf(tensor)));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

function header(metadata: Metadata, tensors: readonly Tensor[]): Buffer {
  const entries = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : [Buffer.concat([text(key), ...typed(value)])],
  );
  let offset = 0;
  const table = tensors.flatMap((tensor) => {
    const { name, shape, encoding } = tensor;
    const start = offset;
    offset += sizeOf(tensor) + padding(sizeOf(tensor)).length;
    return [
      text(name),
      u32(shape.length),
      ...shape.toReversed().map(u64),
      u32(encoding.tensorType),
      u64(start),
    ];
  });
  return Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(entries.length),
    ...entries,
    ...table,
  ]);
}

function typed(value: Value): Buffer[] {
  if (typeof value === 'string') return [u32(typeCodes.string), text(value)];
  if (typeof value === 'boolean') return [u32(typeCodes.boolean), Buffer.of(Number(value))];
  if (typeof value === 'number') return [u32(typeCodes.unsigned), u32(value)];
  if ('float' in value) return [u32(typeCodes.float), bytesOf(Float32Array.of(value.float))];
  const array = (code: number, length: number, items: Buffer): Buffer[] => [
    u32(typeCodes.array),
    u32(code),
    u64(length),
    items,
  ];
  if ('strings' in value)
    return array(typeCodes.string, value.strings.length, Buffer.concat(value.strings.map(text)));
  if ('floats' in value)
    return array(typeCodes.float, value.floats.length, bytesOf(Float32Array.from(value.floats)));
  return array(typeCodes.integer, value.integers.length, bytesOf(Int32Array.from(value.integers)));
}

function sizeOf({ shape, encoding }: Tensor): number {
  return (shape.reduce((a, b) => a * b, 1) / encoding.blockSize) * encoding.blockBytes;
}

const padding = (length: number): Buffer => Buffer.alloc((alignment - (length % alignment)) % alignment);
const bytesOf = (numbers: ArrayBufferView): Buffer => Buffer.from(numbers.buffer);
const u32 = (value: number): Buffer => bytesOf(Uint32Array.of(value));
const u64 = (value: number): Buffer => bytesOf(BigUint64Array.of(BigInt(value)));
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
