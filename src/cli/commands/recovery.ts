import type { Command } from 'commander';
import { withExamples } from '../io.js';
import { defineCalibrate } from '../recovery/calibrate.js';
import { defineCollect } from '../recovery/collect.js';
import { defineDecide } from '../recovery/decide.js';
import { defineEvaluate } from '../recovery/evaluate.js';
import { defineTrain } from '../recovery/train.js';

export function define(command: Command): void {
  defineCollect(command.command('collect'));
  defineTrain(command.command('train'));
  defineCalibrate(command.command('calibrate'));
  defineDecide(command.command('decide'));
  defineEvaluate(command.command('evaluate'));
  withExamples(command, 'recovery train outcomes.jsonl', 'recovery calibrate --budget 0.05');
}
