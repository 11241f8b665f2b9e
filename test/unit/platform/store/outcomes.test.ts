import { join } from 'node:path';
import { outcomeSuite } from '../../../support/outcome-suite.js';
import { scratch } from '../../../support/scratch.js';

outcomeSuite(() => join(scratch(), 'store.db'));
