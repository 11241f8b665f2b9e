import { UsageError } from '../../../core/errors.js';
import type { Recipe } from '../recipe.js';
import { constitutional } from './constitutional.js';
import { hindsight } from './hindsight.js';
import { retroformer } from './retroformer.js';
import { samule } from './samule.js';

const recipes: readonly Recipe[] = [samule, retroformer, hindsight, constitutional];

export function recipeNamed(name: string = samule.name): Recipe {
  const recipe = recipes.find((one) => one.name === name.trim().toLowerCase());
  if (recipe) return recipe;
  throw new UsageError(
    `There is no recipe "${name}". Choose from: ${recipes.map((one) => one.name).join(', ')}.`,
  );
}
