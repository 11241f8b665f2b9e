import { catalogueSuite } from '../../support/catalogue-suite.js';

catalogueSuite(() => ':memory:');
