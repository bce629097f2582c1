import { validateModelsFile } from '../../src/generated/models.js';
import { validated } from '../../src/input/validate.js';

const gear = [{ provider: 'main', model: 'm' }];

/** The routing settings of a models file that states none. */
export const DEFAULTS = validated({ providers: {}, gears: { fast: gear, slow: gear } }, validateModelsFile, () => ({
  file: 'models',
})).routing;
