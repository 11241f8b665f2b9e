/** How a GGUF file stores numbers. Blocks are laid out as in ggml's reference quantisers. */
export interface Encoding {
  /** ggml's number for a tensor of this type, and llama.cpp's for a file made mostly of them. */
  tensorType: number;
  fileType: number;
  blockSize: number;
  blockBytes: number;
  /** Writes the block that starts at `values[from]` to `out` at byte `to`. */
  block(values: Float32Array, from: number, out: DataView, to: number): void;
}

export const precisions = ['q4_0', 'q8_0', 'f16'] as const;
export type Precision = (typeof precisions)[number];

export const encodings: Record<Precision | 'f32', Encoding> = {
  f32: { tensorType: 0, fileType: 0, blockSize: 1, blockBytes: 4, block: writeF32 },
  f16: { tensorType: 1, fileType: 1, blockSize: 1, blockBytes: 2, block: writeF16 },
  q4_0: { tensorType: 2, fileType: 2, blockSize: 32, blockBytes: 18, block: writeQ4 },
  q8_0: { tensorType: 8, fileType: 7, blockSize: 32, blockBytes: 34, block: writeQ8 },
};

export function encode(values: Float32Array, { blockSize, blockBytes, block }: Encoding): Uint8Array {
  const out = new DataView(new ArrayBuffer((values.length / blockSize) * blockBytes));
  for (let from = 0, to = 0; from < values.length; from += blockSize, to += blockBytes) {
    block(values, from, out, to);
  }
  return new Uint8Array(out.buffer);
}

function writeF32(values: Float32Array, from: number, out: DataView, to: number): void {
  out.setFloat32(to, values[from] as number, true);
}

function writeF16(values: Float32Array, from: number, out: DataView, to: number): void {
  out.setUint16(to, toHalf(values[from] as number), true);
}

function writeQ4(values: Float32Array, from: number, out: DataView, to: number): void {
  const scale = extreme(values, from) / -8;
  const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
  out.setUint16(to, toHalf(scale), true);
  for (let i = 0; i < 16; i++) {
    const low = Math.fround(Math.fround((values[from + i] as number) * inverse) + 8.5) | 0;
    const high = Math.fround(Math.fround((values[from + i + 16] as number) * inverse) + 8.5) | 0;
    out.setUint8(to + 2 + i, Math.min(15, low) | (Math.min(15, high) << 4));
  }
}

function writeQ8(values: Float32Array, from: number, out: DataView, to: number): void {
  const scale = Math.fround(Math.abs(extreme(values, from)) / 127);
  const inverse = scale === 0 ? 0 : Math.fround(1 / scale);
  out.setUint16(to, toHalf(scale), true);
  for (let i = 0; i < 32; i++) {
    const level = Math.fround((values[from + i] as number) * inverse);
    out.setInt8(to + 2 + i, (level + Math.sign(level) / 2) | 0);
  }
}

/** The value of a block that is furthest from zero. */
function extreme(values: Float32Array, from: number): number {
  let found = 0;
  for (let i = from; i < from + 32; i++) {
    if (Math.abs(values[i] as number) > Math.abs(found)) found = values[i] as number;
  }
  return found;
}

const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** The bits of the nearest 16-bit float, with ties to even. */
export function toHalf(value: number): number {
  single[0] = value;
  const bits = singleBits[0] as number;
  const sign = (bits >>> 16) & 0x8000;
  const exponent = ((bits >>> 23) & 0xff) - 112;
  if (exponent >= 31) return sign | (Number.isNaN(value) ? 0x7e00 : 0x7c00);
  if (exponent < -10) return sign;
  const dropped = exponent > 0 ? 13 : 14 - exponent;
  const whole = (Math.max(exponent, 1) << 23) | (bits & 0x7fffff);
  return sign | ((whole + (1 << (dropped - 1)) - 1 + ((whole >>> dropped) & 1)) >>> dropped);
}

export function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >>> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return (sign * (exponent === 0 ? fraction : (1024 + fraction) * (1 << (exponent - 1)))) / 2 ** 24;
}
