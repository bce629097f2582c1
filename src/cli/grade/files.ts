import { once } from 'node:events';
import { validateTaskRow } from '../../generated/grading.js';
import type { GradingRules } from '../../grading/rules.js';
import type { Task } from '../../grading/task.js';
import type { Validator } from '../../input/validate.js';
import { InputError } from '../../problems.js';
import { type JsonLine, readJsonl } from '../../storage/lines.js';
import { decodeText, MEBIBYTE, tooLarge } from '../../storage/text.js';
import { higherTier, type Tier } from '../../tiers.js';
import { gradeWithActions } from './actions.js';
import { isEmptyTask, withinProject } from './task.js';

const MAX_TEXT_BYTES = 16 * MEBIBYTE;

export async function readStdin(): Promise<string> {
  const position = { file: 'stdin' };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_TEXT_BYTES) throw tooLarge(position, MAX_TEXT_BYTES);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), position);
}

export async function* readTasks<Value extends Task>(
  file: string,
  validator: Validator<Value>,
): AsyncGenerator<JsonLine<Value>> {
  for await (const row of readJsonl(file, validator)) {
    if (isEmptyTask(row.value))
      throw new InputError({ file: file === '-' ? 'stdin' : file, line: row.line, cause: 'the task is empty' });
    yield row;
  }
}

/** Prints a grade for each row, and returns the highest tier. */
export async function gradeRows(rules: GradingRules, project: string, file: string): Promise<Tier> {
  let highest: Tier = 'T0';
  let pending = '';
  const flush = (): void => {
    if (pending) process.stdout.write(pending);
    pending = '';
  };
  try {
    for await (const { value, line } of readTasks(file, validateTaskRow)) {
      const grade = gradeWithActions(rules, project, withinProject(project, value), {
        file: file === '-' ? 'stdin' : file,
        line,
      });
      highest = higherTier(highest, grade.tier);
      // One write for all the rows that have arrived: quick on a file, and prompt when a program waits on the pipe.
      if (!pending) setImmediate(flush);
      pending += `${JSON.stringify(grade)}\n`;
      if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
    }
  } finally {
    flush();
  }
  return highest;
}
