/** Bundled by itself, since code that V8 has taken from its cache cannot import. */
export function importModule(url: string): Promise<unknown> {
  return import(url);
}
