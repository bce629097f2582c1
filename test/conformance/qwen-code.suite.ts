import { qwenCode } from './drivers/qwen-code.js';
import { conforms } from './scenarios.js';

conforms(qwenCode);
