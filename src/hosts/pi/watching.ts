// An entry of its own, as `pi -e` takes only a module's default export.
export { watching as default } from './extension.js';
