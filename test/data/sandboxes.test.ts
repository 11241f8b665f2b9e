import { describe, expect, it } from 'vitest';
import { obstacle } from '../../src/platform/sandbox/bubblewrap.js';
import { commandSandbox, javascript, python, rust } from '../../src/platform/sandbox/index.js';
import { itContains, pythonPrograms, scriptPrograms } from '../support/containment.js';

// These need no data, but they need bubblewrap and rustc, which the quick suite may not ask for.
it('has bubblewrap', async () => {
  expect(await obstacle([process.execPath, '--version'], [process.execPath])).toBeUndefined();
});

describe('Python under bubblewrap', () => itContains(python, pythonPrograms));
describe('JavaScript under bubblewrap', () => itContains(javascript, scriptPrograms));

describe('Rust', () => {
  const main = (body: string) => `fn main() { ${body} }`;
  itContains(rust, {
    hello: main('println!("héllo");'),
    fail: main('panic!("oops");'),
    read: (file) => [main(`println!("{:?}", std::fs::read_to_string("${file}"));`)],
    write: (file) => [main(`std::fs::write("${file}", "x").unwrap();`)],
    connect: (port) => [main(`std::net::TcpStream::connect("127.0.0.1:${port}").unwrap();`)],
    variable: (name) => [main(`println!("{:?} {:?}", std::env::var("${name}"), option_env!("${name}"));`)],
    loop: main('loop {}'),
    hog: main('let mut held = vec![]; loop { held.push(vec![1u8; 10_000_000]); }'),
    flood: main('loop { println!("{}", "x".repeat(9999)); }'),
  });

  it('reports a compiler error as the fault of the program', async () => {
    expect(await rust(main('let n: u8 = "one";'))).toMatchObject({
      ending: 'error',
      error: expect.stringContaining('mismatched types'),
    });
  });

  it('ends a program that only waits', async () => {
    const waiting = main('std::thread::sleep(std::time::Duration::from_secs(99));');
    expect((await rust(waiting, { seconds: 0.1 })).ending).toBe('time');
  });
});

it('runs another language, and never blames a program for a broken toolchain', async () => {
  const c = { name: 'C', file: 'main.c', build: 'cc main.c -o main', run: './main', sample: 'int main() {}' };
  expect((await commandSandbox(c)('int main() { return 3; }')).error).toBe('It exited with status 3.');
  await expect(commandSandbox({ ...c, build: 'no-such-compiler' })('')).rejects.toThrow(/C toolchain fails/);
});
