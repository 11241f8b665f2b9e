import { join } from 'node:path';
import { directLink } from '../../../../src/platform/store/sqlite/link.js';
import { openSqlite, sqliteMigrations } from '../../../../src/platform/store/sqlite/open.js';
import { erasureSuite } from '../../../support/erasure-suite.js';
import { scratch } from '../../../support/scratch.js';
import { upgradeSuite } from '../../../support/upgrade-suite.js';

const place = () => join(scratch(), 'store.db');

erasureSuite(place);
upgradeSuite(place, (location) => openSqlite(location, directLink, sqliteMigrations.slice(0, 1)));
