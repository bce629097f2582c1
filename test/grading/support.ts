import { validateGradingSettings, validateVocabularyFile } from '../../src/generated/grading.js';
import { gradeTask } from '../../src/grading/index.js';
import { parseYaml } from '../../src/input/yaml.js';
import { buildGradingRules } from '../../src/policy/vocabulary.js';

/** The rules that these settings and this team file give. */
export function rulesWith({ settings = '', team = '' } = {}) {
  return buildGradingRules(parseYaml('levels.yaml', settings, validateGradingSettings), [
    parseYaml('team.yaml', team, validateVocabularyFile),
  ]);
}

export const RULES = rulesWith();

export const grade = (text, work = {}) => gradeTask(RULES, { text, ...work });

/** Rows of `tier text`, as test cases. ⏎ in a text is a line break. */
export function table(rows) {
  return rows
    .trim()
    .split('\n')
    .map((row) => row.trim())
    .map((row) => [row.slice(3).replaceAll('⏎', '\n'), row.slice(0, 2)]);
}
