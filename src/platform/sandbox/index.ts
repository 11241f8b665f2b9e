export { commandSandbox, type Toolchain } from './command.js';
export { javascript, typescript } from './javascript.js';
export { python } from './python.js';
export { rust } from './rust.js';
export type { Execution, Sandbox } from './sandbox.js';
