import { join } from 'node:path';
import { leaseSuite } from '../../../support/lease-suite.js';
import { scratch } from '../../../support/scratch.js';

leaseSuite(() => join(scratch(), 'store.db'));
