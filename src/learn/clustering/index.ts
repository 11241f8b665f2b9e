export { diverse } from './diverse.js';
export { groups } from './groups.js';
export { nearest, similarity } from './similarity.js';
export { vectorsOf } from './vectors.js';
