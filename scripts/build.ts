import { readdirSync } from 'node:fs';
import { bundle } from './bundle.js';

// Each step may import what an earlier one wrote, so they are loaded one at a time, in name order.
for (const step of readdirSync('scripts/generate').sort()) {
  await (await import(`./generate/${step}`)).generate();
}
await bundle();
