import type { z } from 'zod';
import { type Routed, route } from './route.js';

/** A POST that only our UI sends. It promises nothing, so the API's description leaves it out. */
export const uiAction = <const Path extends string, Input extends z.ZodType, Answer>(
  path: Path,
  input: Input,
  answer: (given: z.output<Input>, id: string, request: Routed) => Promise<Answer>,
) => route({ method: 'post', path: `/views/${path}`, summary: path, input, answer });
