import { join } from 'node:path';
import { describe } from 'vitest';
import { scratch } from '../../../support/scratch.js';
import { storeSuite } from '../../../support/store-suite.js';

const place = () => join(scratch(), 'store.db');

describe('SQLite on this thread', () => storeSuite(place));
describe('SQLite on a worker', () => storeSuite(place, false));
