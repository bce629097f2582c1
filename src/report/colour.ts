import chalk, { Chalk, type ChalkInstance } from 'chalk';

/** chalk follows the terminal and FORCE_COLOR, but not NO_COLOR. */
export const colour: ChalkInstance = process.env.NO_COLOR ? new Chalk({ level: 0 }) : chalk;
