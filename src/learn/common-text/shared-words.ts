import { standsFree, usersForForeignWord } from './foreign.js';
import { formsOf } from './lexicon.js';
import { remembered } from './remembered.js';
import type { RunText } from './run-text.js';
import { ofDifferentUsers, severalUsers } from './users.js';

/** Whether enough users have a word: for any text, and for a table of codes. */
export type SharedWords = Record<'isWord' | 'isTableWord', (key: string) => boolean>;

const usersForTableWord = 2;

export function sharedWords(runs: readonly RunText[], isOwn: (key: string) => boolean): SharedWords {
  const userMarks = remembered((run: RunText) => [...run.userMarks].filter((mark) => !isOwn(mark)));

  function* runsWith(key: string): Iterable<RunText> {
    const forms = formsOf(key);
    for (const run of runs) if (forms.some(run.hasWord)) yield run;
  }
  const isAnywhere = (key: string, users: number): boolean =>
    ofDifferentUsers(runsWith(key), users, userMarks);

  function isForeignWord(key: string): boolean {
    const having = runs.filter(({ foreignWords }) => foreignWords.has(key));
    const uses = having.map(({ foreignWords }) => foreignWords.get(key));
    return (
      standsFree(uses.filter((use) => use !== undefined)) &&
      ofDifferentUsers(having, usersForForeignWord, userMarks)
    );
  }
  return {
    isWord: remembered((key: string) => isAnywhere(key, severalUsers) || isForeignWord(key)),
    isTableWord: remembered((key: string) => isAnywhere(key, usersForTableWord)),
  };
}
