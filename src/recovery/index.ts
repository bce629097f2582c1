export { type Breakpoint, breakpointFor, type Calibration, calibrate } from './calibration.js';
export { type Evaluation, evaluate } from './evaluation.js';
export type { Example } from './examples.js';
export { type FastSlowModel, scorePrompt, trainFastSlow } from './fast-slow.js';
export { type Decision, decide, policyOf, type RecoveryPolicy } from './policy.js';
export { exampleOf, situationOf } from './rows.js';
export { holdOut } from './splits.js';
export { type TrainedModel, trainModel } from './training.js';
