import { h, render } from 'preact';
import { App } from './app.js';
import { dataOf } from './refresh.js';

render(h(App, { initial: dataOf(document) }), document.getElementById('page') as HTMLElement);
