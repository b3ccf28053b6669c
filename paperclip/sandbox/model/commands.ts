/** The commands in a prompt of Kiki's, as a model would copy them. */

/** A paragraph that ends with a here-document of one line. */
const COMMAND = /(?<=\n\n)(?:.+\n)*?.*<<'JSON'\n(.*)\nJSON$/gm;

export function commandsIn(prompt: string) {
  return [...prompt.matchAll(COMMAND)].map(([asWritten, example = ""]) => ({
    asWritten,
    /** With these fields in place of its example's. */
    sending: (fields: object) =>
      asWritten.replace(example, () => JSON.stringify({ ...JSON.parse(example), ...fields })),
  }));
}
