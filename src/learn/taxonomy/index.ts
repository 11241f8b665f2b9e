export { accounts, upheld } from './accounts.js';
export { proposeTypes } from './propose.js';
export { currentTypes, readTaxonomy, Taxonomy } from './taxonomy.js';
