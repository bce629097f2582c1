import { type ComponentChild, Fragment, h } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import type { PageContent } from '../data.js';
import { when } from './format.js';
import { Gates } from './gates.js';
import { Graph } from './graph.js';
import { Intro } from './intro.js';
import { Matrix } from './matrix.js';
import { Overview } from './overview.js';
import { badge, el, type Props, warning } from './parts.js';
import { usePreference } from './preference.js';
import { Recovery } from './recovery.js';
import { type ShownContent, useContent } from './refresh.js';
import { ReplaySection } from './replay.js';
import { Router } from './router.js';
import { Runs } from './runs.js';
import { SpendSection } from './spend.js';
import { TryTask } from './try-task.js';
import { EN, type Words } from './words/en.js';
import { ZH } from './words/zh.js';

const SECTIONS = {
  replay: ReplaySection,
  try: TryTask,
  policy: Matrix,
  graph: Graph,
  gates: Gates,
  runs: Runs,
  spend: SpendSection,
  router: Router,
  recovery: Recovery,
};
type SectionName = keyof typeof SECTIONS;
const NAMES = Object.keys(SECTIONS) as SectionName[];

/** A record that cannot be drawn costs the page only its own section. */
function Section({ name, ...props }: Props & { name: SectionName }): ComponentChild {
  const [error, retry] = useErrorBoundary();
  useEffect(() => error && retry(), [props.data]);
  const { title, lede } = props.words.sections[name];
  return h(
    'section',
    { id: name, 'aria-labelledby': `${name}-title` },
    h('h2', { id: `${name}-title` }, title),
    el('p', 'lede', lede),
    error ? warning('bad', props.words.undrawn) : h(SECTIONS[name], props),
  );
}

function report(props: Props): ComponentChild {
  const { data, live, words } = props;
  const period = data.since === undefined ? '' : ` · ${words.since(when(data.since, words.locale))}`;
  return [
    el('h1', '', data.project),
    el('p', 'lede', when(data.madeAt, words.locale), period),
    h(Intro, props),
    h(Overview, { data, live, words }),
    NAMES.map((name) => h(Section, { name, ...props })),
  ];
}

/** It stands in the header, which stays in view. */
function liveBadge({ live, cutOff }: ShownContent, words: Words): ComponentChild {
  if (!live) return null;
  if (cutOff) return h('a', { id: 'state', href: '#router', role: 'status' }, badge('bad', words.cutOff));
  const state = live.problem ? badge('bad', words.outOfDate) : badge('good', words.live);
  return h('a', { id: 'state', href: '#', role: 'status' }, state);
}

export function App({ initial }: { initial: PageContent }): ComponentChild {
  const content = useContent(initial);
  const { data, live, cutOff } = content;
  const [language = navigator.language, setLanguage] = usePreference('language');
  const [theme, setTheme] = usePreference('theme');
  const chinese = language.startsWith('zh');
  const words = chinese ? ZH : EN;
  const isDark = theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  useEffect(() => {
    const { documentElement: root } = document;
    root.lang = words.locale;
    // Until the reader chooses, the style sheet follows the system.
    root.style.colorScheme = theme ?? '';
    document.title = data ? `${data.project} · Tiergate` : 'Tiergate';
  }, [words, theme, data?.project]);

  const otherLanguage = (chinese ? EN : ZH).locale;
  return h(
    Fragment,
    null,
    el(
      'header',
      '',
      el('span', 'brand', 'Tiergate'),
      el('nav', '', data && NAMES.map((name) => h('a', { href: `#${name}` }, words.sections[name].link))),
      liveBadge(content, words),
      h(
        'button',
        { id: 'language', lang: otherLanguage, onClick: () => setLanguage(otherLanguage) },
        chinese ? 'English' : '中文',
      ),
      h(
        'button',
        { id: 'theme', onClick: () => setTheme(isDark ? 'light' : 'dark') },
        isDark ? words.light : words.dark,
      ),
    ),
    el(
      'main',
      '',
      live?.problem && warning('bad', words.unreadable, el('pre', '', live.problem), words.goesOn),
      data && report({ data, words, live: live && { ...live, cutOff } }),
    ),
  );
}
