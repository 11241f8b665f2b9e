import type { Listing } from '../core/catalogue.js';
import type { Store } from '../core/store.js';
import type { Fault, Party } from '../core/taxonomy.js';
import { accounts } from '../learn/taxonomy/accounts.js';
import { readTaxonomy } from '../learn/taxonomy/taxonomy.js';
import { facetTerm } from './terms.js';

/** A failure in which a model found the agent right, and the verdict or the user at fault. */
export interface Unsettled extends Pick<Listing, 'id' | 'task' | 'trial' | 'request'> {
  fault: Pick<Fault, 'step' | 'type' | 'reason' | 'quotes' | 'atFault'>;
  /** The model that found that. */
  model?: string;
  /** What the verdict said. */
  feedback?: string;
}

const mostOfType = 50;

const seemsRight = ({ atFault }: { atFault?: Party }): boolean => atFault === 'label' || atFault === 'user';

/** The newest first. A run leaves the list once a person has passed it, or labelled a fault in it. */
export async function toSettle(store: Store): Promise<{ runs: Unsettled[]; hasMore: boolean }> {
  const taxonomy = await readTaxonomy(store);
  const pages = await Promise.all(
    taxonomy.current
      .filter(seemsRight)
      .map(({ id }) =>
        store.catalogue.find([facetTerm('outcome', 'failed'), facetTerm('type', id)], { limit: mostOfType }),
      ),
  );
  const listings = new Map(pages.flatMap(({ runs }) => runs).map((listing) => [listing.id, listing]));
  const found = new Map<string, Pick<Unsettled, 'fault' | 'model' | 'feedback'>>();
  for await (const { head, faults } of accounts(store, taxonomy, { ids: [...listings.keys()] })) {
    const [decisive] = faults;
    if (decisive?.author !== 'model' || !seemsRight(decisive)) continue;
    const { step, type, reason, quotes, atFault, model } = decisive;
    found.set(head.id, {
      fault: { step, type, reason, quotes, atFault },
      model,
      feedback: head.verdict?.feedback,
    });
  }
  return {
    runs: [...listings.values()].flatMap(({ id, task, trial, request }) => {
      const rest = found.get(id);
      return rest ? { id, task, trial, request, ...rest } : [];
    }),
    hasMore: pages.some(({ next }) => next !== undefined),
  };
}
