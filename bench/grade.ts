import { BUILTIN_POLICY } from '../src/generated/builtin-policy.js';
import { gradeTask, listTerms } from '../src/grading/index.js';

const SPEEDUP_TARGET = 5;
const ROUNDS = 7;
const ROUND_MS = 60;

const SENTENCES = {
  Chinese: [
    '用户反馈列表页在手机上滑动的时候偶尔会卡一下，',
    '先看看是不是图片太大，',
    '不改数据库，把缩略图换小一点。',
    '这件事周五之前给到我就行，有疑问群里说。',
    '另外导出的文件名里日期少了一天，',
    '弄好以后部署到生产。',
  ],
  English: [
    'People say the list stutters now and then on older phones. ',
    'See whether the images are too large, ',
    'and shrink the thumbnails without touching the database. ',
    'Friday is soon enough for this one, and ask in the channel. ',
    'The date in the exported file name is one day early. ',
    'When that is done, deploy it to production. ',
  ],
};

const rules = BUILTIN_POLICY.grading;
const keywords = listTerms(rules).map(({ sample }) => sample);

/** Texts of one length that start at each of the sentences, so that no single one decides the figure. */
function textsOf(sentences: readonly string[], length: number): string[] {
  return sentences.map((_, first) => {
    const cycle = [...sentences.slice(first), ...sentences.slice(0, first)].join('');
    return Buffer.from(cycle.repeat(Math.ceil(length / cycle.length)).slice(0, length)).toString();
  });
}

function scanWithIndexOf(text: string): number {
  const folded = text.toLowerCase();
  let found = 0;
  for (const keyword of keywords) if (folded.indexOf(keyword) >= 0) found++;
  return found;
}

/** Microseconds for one text, in the quickest of several rounds. */
function time(texts: readonly string[], run: (text: string) => unknown): number {
  let best = Number.POSITIVE_INFINITY;
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    let calls = 0;
    for (; performance.now() - start < ROUND_MS; calls += texts.length) for (const text of texts) run(text);
    best = Math.min(best, ((performance.now() - start) * 1000) / calls);
  }
  return best;
}

const grade = (text: string): unknown => gradeTask(rules, { text });
const lengthOf = (language: string, bytes: number): number => Math.round(bytes / (language === 'Chinese' ? 3 : 1));

// The first figure would otherwise include the engine's compiling.
for (const sentences of Object.values(SENTENCES))
  for (const length of [60, 2000]) time(textsOf(sentences, length), grade);

console.log(`| text | grade | indexOf for each of ${keywords.length} keywords | speed-up | target |`);
console.log('| --- | ---: | ---: | ---: | ---: |');
for (const [language, sentences] of Object.entries(SENTENCES)) {
  for (const [size, length] of [
    ['60 characters', 60],
    ['8 KB', lengthOf(language, 8192)],
  ] as const) {
    const texts = textsOf(sentences, length);
    const [ours, plain] = [time(texts, grade), time(texts, scanWithIndexOf)];
    const cells = [`${ours.toFixed(1)} µs`, `${plain.toFixed(0)} µs`, `${(plain / ours).toFixed(1)}×`];
    console.log(`| ${language}, ${size} | ${cells.join(' | ')} | ≥ ${SPEEDUP_TARGET}× |`);
  }
}

const KILOBYTES = [8, 128, 1024];
console.log(`\n| µs for each KB (target: level) | ${KILOBYTES.map((size) => `${size} KB`).join(' | ')} |`);
console.log(`| --- |${' ---: |'.repeat(KILOBYTES.length)}`);
for (const [language, sentences] of Object.entries(SENTENCES)) {
  const texts = KILOBYTES.map((size) => textsOf(sentences, lengthOf(language, size * 1024)).slice(0, 1));
  const perKilobyte = KILOBYTES.map((size, index) => (time(texts[index] ?? [], grade) / size).toFixed(1));
  console.log(`| ${language} | ${perKilobyte.join(' | ')} |`);
}
