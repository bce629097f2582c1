import { type ComponentChild, Fragment, h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { PageData } from '../data.js';
import { when } from './format.js';
import { Gates } from './gates.js';
import { Graph } from './graph.js';
import { Matrix } from './matrix.js';
import { Overview } from './overview.js';
import { badge, el } from './parts.js';
import { Recovery } from './recovery.js';
import { useData } from './refresh.js';
import { ReplaySection } from './replay.js';
import { Router } from './router.js';
import { Runs } from './runs.js';
import { TryTask } from './try-task.js';
import { EN } from './words/en.js';
import { ZH } from './words/zh.js';

const SECTIONS = {
  replay: ReplaySection,
  try: TryTask,
  policy: Matrix,
  graph: Graph,
  gates: Gates,
  runs: Runs,
  router: Router,
  recovery: Recovery,
};
const NAMES = Object.keys(SECTIONS) as (keyof typeof SECTIONS)[];

export function App({ initial }: { initial: PageData }): ComponentChild {
  const { data, cutOff } = useData(initial);
  const [chinese, setChinese] = useState(navigator.language.startsWith('zh'));
  const [dark, setDark] = useState<boolean>();
  const words = chinese ? ZH : EN;
  const isDark = dark ?? matchMedia('(prefers-color-scheme: dark)').matches;
  useEffect(() => {
    const { documentElement: root } = document;
    root.lang = words.locale;
    // Until the reader chooses, the style sheet follows the system.
    if (dark !== undefined) root.style.colorScheme = dark ? 'dark' : 'light';
    document.title = `${data.project} · Tiergate`;
  }, [words, dark, data.project]);

  const period = data.since === undefined ? '' : ` · ${words.since(when(data.since, words.locale))}`;
  return h(
    Fragment,
    null,
    el(
      'header',
      '',
      el('span', 'brand', 'Tiergate'),
      el(
        'nav',
        '',
        NAMES.map((name) => h('a', { href: `#${name}` }, words.sections[name].link)),
      ),
      h(
        'button',
        { id: 'language', lang: chinese ? 'en' : 'zh-CN', onClick: () => setChinese(!chinese) },
        chinese ? 'English' : '中文',
      ),
      h('button', { id: 'theme', onClick: () => setDark(!isDark) }, isDark ? words.light : words.dark),
    ),
    el(
      'main',
      '',
      el('h1', '', data.project),
      el(
        'p',
        'lede',
        when(data.madeAt, words.locale),
        period,
        ' ',
        data.live && (cutOff ? badge('bad', words.cutOff) : badge('good', words.live)),
      ),
      h(Overview, { data, words }),
      NAMES.map((name) =>
        h(
          'section',
          { id: name, 'aria-labelledby': `${name}-title` },
          h('h2', { id: `${name}-title` }, words.sections[name].title),
          el('p', 'lede', words.sections[name].lede),
          h(SECTIONS[name], { data, words }),
        ),
      ),
    ),
  );
}
