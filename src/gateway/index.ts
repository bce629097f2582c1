export type { Scorer } from '../routing/demand.js';
export { chooseGear, type GearChoice, type GearQuestion } from '../routing/gear.js';
export type { Check } from './request.js';
export { type CallOptions, createRouter, type Router } from './router.js';
export type { RouterOptions } from './setup.js';
export type { TaskStatus } from './tasks.js';
