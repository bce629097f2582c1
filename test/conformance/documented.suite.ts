import { describe } from 'vitest';
import { documented } from './drivers/documented.js';
import { conforms } from './scenarios.js';

for (const driver of documented) describe(`with the hooks of ${driver.installs.join(' and ')}`, () => conforms(driver));
