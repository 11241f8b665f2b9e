import { join } from 'node:path';
import { catalogueSuite } from '../support/catalogue-suite.js';
import { leaseSuite } from '../support/lease-suite.js';
import { scratch } from '../support/scratch.js';
import { scratchPostgres } from '../support/services.js';
import { storeSuite } from '../support/store-suite.js';
import { upkeepSuite } from '../support/upkeep-suite.js';
import { edgeSuite } from '../unit/store/edge-suite.js';

storeSuite(scratchPostgres);
catalogueSuite(scratchPostgres);
upkeepSuite(scratchPostgres, () => join(scratch(), 'store.db'));
leaseSuite(scratchPostgres);
edgeSuite(scratchPostgres);
