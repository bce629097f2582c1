// undici's index also loads fetch, WebSocket, caches and mocks, which doubles its share of the start-up.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici';
}
