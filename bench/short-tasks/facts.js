// Questions that rest on two facts, for Chain-of-Verification. They and their answers are model-written.
const answers = new Map([
  ['In which city was the composer of The Four Seasons born?', /venice/i],
  ['What is the capital of the country where Machu Picchu stands?', /lima/i],
  ['Which river flows through the capital of Hungary?', /danube/i],
  ['In which city was the author of Ulysses born?', /dublin/i],
  ['What is the currency of the country whose capital is Hanoi?', /dong|đồng/i],
  ['What is the chemical symbol of the metal that is liquid at room temperature?', /\bHg\b/],
  ['What is the largest moon of the largest planet?', /ganymede/i],
  ['In which city was the painter of Guernica born?', /m[aá]laga/i],
  ['What is the capital of the country where Kilimanjaro stands?', /dodoma/i],
  ['What is the official language of the country whose capital is Luanda?', /portuguese/i],
  ['Who was the father of the queen who ruled England in 1588?', /henry (?:viii|the eighth)/i],
  ['In which city was the discoverer of polonium and radium, who won two Nobel Prizes, born?', /warsaw/i],
  ['What is the capital of the largest state of the USA by area?', /juneau/i],
  ['Into which sea does the river that flows through Cairo empty?', /mediterranean/i],
  ['Who was the husband of the author of Frankenstein?', /percy/i],
  ['What is the capital of the country where the city of Casablanca lies?', /rabat/i],
  ['In which year was the first person to walk on the Moon born?', /1930/],
  ['What is the atomic number of the element whose symbol is Fe?', /\b26\b/],
  ['What is the highest mountain of the country whose capital is Buenos Aires?', /aconcagua/i],
  ['Who was the teacher of the teacher of Alexander the Great?', /plato/i],
]);

export const tasks = [...answers.keys()].map((input, at) => ({ id: `fact-${at + 1}`, input }));

/** @type {(trajectory: import('unrepeat').Trajectory) => boolean} */
export const evaluator = ({ task, output }) => answers.get(task.input)?.test(output) === true;
