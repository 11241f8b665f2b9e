import { scratchPostgres } from '../support/services.js';
import { storeSuite } from '../support/store-suite.js';

storeSuite(scratchPostgres);
