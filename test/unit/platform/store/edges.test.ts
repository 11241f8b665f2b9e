import { join } from 'node:path';
import { scratch } from '../../../support/scratch.js';
import { edgeSuite } from './edge-suite.js';

edgeSuite(() => join(scratch(), 'store.db'));
