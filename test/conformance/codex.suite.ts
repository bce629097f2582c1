import { codex } from './drivers/codex.js';
import { conforms } from './scenarios.js';

conforms(codex);
