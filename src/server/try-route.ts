import { z } from 'zod';
import type { OwnMemory } from '../attach/memory/index.js';
import { explained } from '../browse/why-recalled.js';
import { route } from './route.js';

/** It changes nothing. It is a POST so that a user's words stay out of logs of addresses. */
export const tryRoute = (memory: OwnMemory) =>
  route({
    method: 'post',
    path: '/views/try',
    summary: 'try',
    input: z.strictObject({ request: z.string().trim().min(1), candidates: z.boolean().optional() }),
    async answer({ request, candidates = memory.servesCandidates }) {
      return {
        ...(await explained(await memory.preview(request, candidates))),
        candidates,
        mode: memory.mode,
      };
    },
  });
