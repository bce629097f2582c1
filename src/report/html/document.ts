import { PAGE_ASSETS } from '../../generated/page.js';
import type { PageContent } from './data.js';

/** The whole page. Data goes in as JSON only, and its policy lets no other script run and nothing else load. */
export function renderPage(content: PageContent): string {
  const { script, scriptHash, style, styleHash } = PAGE_ASSETS;
  const sources = `default-src 'none'; script-src '${scriptHash}'; style-src '${styleHash}'; img-src data:`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${sources}${content.live ? "; connect-src 'self'" : ''}">
<title>Tiergate</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. 本页需要启用 JavaScript。</noscript>
<div id="page"></div>
<script type="application/json" id="data">${JSON.stringify(content).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;
}
