import { prevailingFaults } from '../../../core/taxonomy.js';
import { composed, conclusionsOf } from '../../../learn/model/merge.js';
import { type Recipe, said } from '../recipe.js';

/** SaMuLe's second stage (Ge et al., 2025). A run that no model read gets a reflection composed from today's lessons. */
export const samule: Recipe = {
  name: 'samule',
  summary: 'Supervised: a failure in, and its type and merged reflection out.',
  remedy: 'Gather more failed runs, and run `unrepeat learn` on them.',
  learningRate: 1e-3,

  async leads(trials, { store, taxonomy, lessons }) {
    const failures = trials.filter(({ verdict }) => verdict?.passed === false);
    const all = await store.taxonomy.diagnoses(failures.map(({ id }) => id));
    return failures.map((failure) => {
      const diagnoses = all.filter(({ trajectory }) => trajectory === failure.id);
      const faults = taxonomy.resolve(prevailingFaults(diagnoses), failure.trajectory);
      const type = taxonomy.type(faults[0]?.type);
      if (!type) return 'with no failure type';
      if (type.blame) return "not the agent's fault";
      // What a model wrote no longer holds once a person has named another fault.
      const isCorrected = diagnoses.some(({ author }) => author === 'person');
      const read = diagnoses.find(({ merged, carriedFrom }) => merged && !carriedFrom && !isCorrected);
      const own = faults.filter((fault) => !taxonomy.type(fault.type)?.blame);
      const levels = conclusionsOf({ faults: own }, taxonomy, lessons);
      const text = read?.merged ?? composed(levels, failure.reference);
      const needed = new Set(failure.reference?.calls?.map(({ name }) => name));
      const usable = [
        ...levels.lessons,
        ...lessons.filter(({ tools }) => tools?.some((tool) => needed.has(tool))),
      ];
      return {
        failure,
        better: { type: type.name, text },
        informed: { step: faults[0]?.step ?? 0, lessons: usable },
      };
    });
  },

  rows: ({ prompt, better }) => [{ prompt, completion: [said(better)] }],
};
