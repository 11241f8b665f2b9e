import type { Sandbox } from '../../../platform/sandbox/sandbox.js';

/** A function to write. */
export interface Exercise {
  name: string;
  /** Its description and signature, with whatever they need before them. Empty where none is given. */
  stub: string;
}

/** All that a programming benchmark has to know about a language. */
export interface Language {
  name: string;
  /** The tag of a Markdown code block. */
  tag: string;
  sandbox: Sandbox;
  /** A stub and its solution. Without it, a small model spends half its reply on copying the description. */
  example: { stub: string; code: string };
  /** Matches a string or a comment, inside which brackets do not count. */
  opaque: RegExp;
  /** Matches a top-level definition of the function. */
  definition(name: string): RegExp;
  /** Matches the start of a top-level statement that belongs to a solution, unlike prose or a demonstration. */
  declaration: RegExp;
  /** Matches the start of a test. */
  assertion: RegExp;
  /** How a test of the function looks. */
  testForm(name: string): string;
  /** The whole source, from code that is either the whole function or the body that the stub lacks. */
  source(exercise: Exercise, code: string): string;
  /** A program that finishes if the test is well formed. It does not run the test. */
  dryRun(exercise: Exercise, test: string): string;
  /** A program that runs one test, and on failing says what the function returned. */
  testRun(source: string, test: string): string;
}
