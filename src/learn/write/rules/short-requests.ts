import type { Solved } from '../material.js';

/** In a longer text, some word or number fits any rule by chance. */
export const isBrief = ({ request }: Pick<Solved, 'request'>): boolean => request.length <= 400;

export const requestsOf = (tasks: readonly Solved[]): string[] =>
  tasks.filter(isBrief).map(({ request }) => request);
