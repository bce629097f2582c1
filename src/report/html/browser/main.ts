import { h, render } from 'preact';
import { App } from './app.js';
import { contentOf } from './refresh.js';

render(h(App, { initial: contentOf(document) }), document.getElementById('page') as HTMLElement);
