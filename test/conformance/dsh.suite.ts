import { dsh } from './drivers/dsh.js';
import { conforms } from './scenarios.js';

conforms(dsh);
