import { readdirSync, readFileSync } from 'node:fs';

export const pages = ['README.md', 'CONTRIBUTING.md', ...readdirSync('docs').map((name) => `docs/${name}`)]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }));

/** The manual's fenced blocks of one language. */
export const blocksOf = (language: string) =>
  pages.flatMap(({ path, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(({ 1: code, index }) => ({
      place: `${path}:${text.slice(0, index).split('\n').length}`,
      code,
    })),
  );
