// Short writing with a standard that code can check, for the methods that revise a draft.
const nouns = 'dog river ladder window basket candle garden ticket mirror bridge pocket drum letter'.split(
  ' ',
);
const places = 'kitchen market forest station beach library roof'.split(' ');
const verbs = 'climb paint throw borrow whisper wash push follow open count lift'.split(' ');
const mostWords = 15;

export const tasks = Array.from({ length: 20 }, (_, at) => {
  const words = [
    nouns[at % 13],
    verbs[at % 11],
    nouns[(at + 4 + (at % 3)) % 13],
    places[at % 7],
    verbs[(at + 5) % 11],
  ];
  return {
    id: `sentence-${at + 1}`,
    input: `Write one sentence of at most ${mostWords} words that uses all of these words, in any form: ${words.join(', ')}.`,
  };
});

/** @type {(trajectory: import('unrepeat').Trajectory) => boolean} */
export const evaluator = ({ task, output }) => {
  const written =
    output
      .toLowerCase()
      .replace('threw', 'throw')
      .match(/[a-z']+/g) ?? [];
  const wanted = task.input.split(': ')[1]?.match(/[a-z]+/g) ?? [];
  return (
    written.length <= mostWords &&
    wanted.every((word) => written.some((one) => one.startsWith(word.replace(/y$/, ''))))
  );
};
